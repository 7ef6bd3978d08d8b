"""A browser plays on a real server, over each link."""

import shutil
import subprocess
import urllib.parse

import browser as browsers
import desktop
import harness
import proxy

GAMEPAD = """
    window.pad = {index: 0, id: "Pad", mapping: "standard", connected: true, timestamp: 1,
                  axes: [0, 0, 0, 0], buttons: Array(17).fill({pressed: false, value: 0})};
    navigator.getGamepads = () => [pad];"""


class Online(browsers.TestCase):
    def plays_with_enet_players(self, link):
        server, browser = self.web_server(), self.browser()
        swarm = self.swarm(server.address, clients=2)
        others = server.wait_for_players(2)
        ada = self.join(server, browser, f"&link={link}")
        self.assertEqual([(player["link"], player["room"]) for player in [ada, *others]],
                         [(kind, ada["room"]) for kind in (link, "enet", "enet")])
        self.assert_played_cleanly(swarm.stop())
        self.assert_steers(server, browser)
        browser.press("F3")
        self.assertEqual(browser.described("link")[0][0].lower(), link)

    def test_it_joins_enet_players_over_websocket(self):
        self.plays_with_enet_players("websocket")

    def test_it_joins_enet_players_over_webrtc(self):
        self.plays_with_enet_players("webrtc")

    def test_it_falls_back_to_websocket_when_udp_is_blocked(self):
        server, browser = self.web_server(), self.browser()
        self.enterContext(browsers.losing("ipproto udp"))
        self.assertEqual(self.join(server, browser)["link"], "websocket")
        self.assert_steers(server, browser)

    def test_it_prefers_webrtc_and_resumes_over_websocket_when_that_stops(self):
        server, browser = self.web_server(), self.browser()
        before = self.join(server, browser)
        self.assertEqual(before["link"], "webrtc")
        self.enterContext(browsers.losing("ipproto udp"))
        self.player(server, id=before["id"], link="websocket")
        self.assert_steers(server, browser)

    def test_it_resumes_after_the_page_was_frozen(self):
        server, browser = self.web_server(), self.browser()
        before = self.join(server, browser, "&link=websocket")
        browser.devtools("Page.setWebLifecycleState", state="frozen")
        self.player(server, connected=False)
        browser.devtools("Page.setWebLifecycleState", state="active")
        self.player(server, id=before["id"])

    def test_it_keeps_its_seat_and_its_link_in_a_hidden_tab(self):
        server, browser = self.web_server(), self.browser()
        before = self.join(server, browser)
        with browser.hidden():
            for _ in range(20):
                server.wait_for_ticks(12)
                self.assertTrue(server.get("/v1/players")[0]["connected"])
        self.assert_steers(server, browser)
        self.assertEqual(self.player(server)["id"], before["id"])
        self.assertNotIn("stopped answering", str(browser.read_console()))

    def use_address(self, address):
        """What the browser sends then comes from there."""
        browsers.ip(f"address add {address}/32 dev near")
        self.send_from(address)

    @staticmethod
    def send_from(address):
        browsers.ip(f"route replace local {browsers.ADDRESS} dev near table local src {address}")
        browsers.ip(f"route replace default via 192.0.2.2 src {address}")

    def test_it_resumes_after_a_change_of_network(self):
        server, browser = self.web_server(), self.browser()
        self.addCleanup(self.send_from, browsers.ADDRESS)
        for link, old, new in (("webrtc", 11, 12), ("websocket", 13, 14)):
            self.use_address(f"192.0.2.{old}")
            browser.visit(server, f"play?name={link}&link={link}")
            before = self.player(server, link, alive=True, address=f"192.0.2.{old}")
            self.use_address(f"192.0.2.{new}")
            browsers.ip(f"address delete 192.0.2.{old}/32 dev near")
            self.player(server, link, id=before["id"], link=link, address=f"192.0.2.{new}")
            browsers.ip(f"address delete 192.0.2.{new}/32 dev near")

    def test_the_mouse_and_a_gamepad_steer(self):
        server, browser = self.web_server(), self.browser()
        browser.before_each_page(GAMEPAD)
        self.join(server, browser)
        for place, degrees in (((80, 80), -45), ((-80, 80), -135)):
            browser.click(*place)
            self.assert_turns_to(server, degrees, tolerance=8)
        browser.evaluate("Object.assign(pad, {axes: [0, -1, 0, 0], timestamp: 2}).id")
        self.assert_turns_to(server, 90, tolerance=2)

    def test_a_finger_steers_and_neither_scrolls_nor_zooms(self):
        server, browser = self.web_server(), self.browser()
        browser.resize(320, 200, pixel_ratio=1.5, touch=True)
        self.join(server, browser)
        self.assertEqual(browser.evaluate("[canvas.width, canvas.height]"), [480, 300])
        for place, degrees in (((60, 60), -45), ((-60, 60), -135)):
            browser.touch("touchStart", (0, 0))
            browser.touch("touchMove", place)
            self.assert_turns_to(server, degrees, tolerance=8)
            browser.touch("touchEnd")
        browser.touch("touchStart", (-10, 20), (10, 20))
        for spread in (40, 90):
            browser.touch("touchMove", (-spread, 0), (spread, 0))
        browser.touch("touchEnd")
        self.assertEqual(browser.evaluate("[scrollX, scrollY, visualViewport.scale]"), [0, 0, 1])
        browser.resize(200, 320, pixel_ratio=1.5, touch=True)
        harness.wait_for(lambda: browser.evaluate("[canvas.width, canvas.height]") == [300, 480],
                         "the canvas to follow the phone's turn")

    def test_a_phone_takes_a_name_plays_from_the_title_and_chats(self):
        server, browser = self.web_server(), self.browser()
        browser.resize(320, 560, touch=True)
        browser.visit(server)
        browser.wait_for_screen("")
        self.assertEqual({"Host a game", "Quit"} & browser.widgets.keys(), set())
        browser.open("Settings")
        self.assertNotEqual(browser.evaluate("document.activeElement.id"), "field")
        browser.choose("Name")
        browser.type("Zo\u00eb \u86c7")
        browser.open("Back", "")
        browser.open("Join a game", "Server")
        self.assertNotIn("Search LAN", browser.widgets)
        browser.open("Back", "")
        browser.open("Play", "Match")
        self.player(server, "Zo\u00eb \u86c7", alive=True)
        browser.open("Chat")
        browser.type("<b>\u3053\u3093\u306b\u3061\u306f</b>")
        # The keyboard's own Enter has no physical key.
        browser.devtools("Input.dispatchKeyEvent", type="rawKeyDown", key="Enter",
                         windowsVirtualKeyCode=13)
        server.wait_for_log("<b>\u3053\u3093\u306b\u3061\u306f</b>")
        browser.wait_for_screen("Match")
        self.assertTrue(browser.evaluate("field.hidden"))

    def test_a_link_to_a_locked_server_asks_for_the_password(self):
        server, browser = self.web_server(**{"server.password": "p\u00e4ss word"}), self.browser()
        browser.visit(server)
        browser.wait_for_screen("")
        browser.open("Play", "Server")
        browser.visit(server, "play?name=Ada")
        browser.wait_for_screen("Server")
        browser.type("p\u00e4ss word")
        browser.press("Enter")
        self.player(server, alive=True)

    def test_it_plays_behind_a_proxy_over_https(self):
        server = self.web_server(**{"web.trusted_proxies": "127.0.0.1",
                                    "server.public_address": browsers.ADDRESS})
        browser = self.browser()
        for name, path in (("caddy", "/"), ("nginx", proxy.SUB_PATH)):
            url = proxy.Proxy(self, server.port, name, path).url
            for link in ("websocket", "webrtc"):
                browser.driver.get(f"{url}play?name={name}-{link}&link={link}")
                browser.wait_for_screen("Match")
                self.player(server, f"{name}-{link}", alive=True, link=link)

    def test_the_identity_survives_a_reload_which_frees_the_seat(self):
        server, browser = self.web_server(), self.browser()
        before = self.join(server, browser, "&link=websocket")
        browser.visit(server)
        server.wait_for_players(0)
        self.assertEqual(self.join(server, browser)["identity"], before["identity"])

    def test_the_values_of_a_link_stay_text(self):
        name = "<img src=x>&\"'%s"
        server = self.web_server("--set", "room.den.seats=4",
                                 "--set", "server.name=\"><b>Den</b>")
        browser = self.browser()
        browser.visit(server, "play?" + urllib.parse.urlencode(
            {"name": name, "room": "den", "spectate": 1}))
        self.player(server, name, room="den", spectating=True)
        self.assertEqual(browser.evaluate("document.querySelector('h1').textContent"),
                         "\"><b>Den</b>")
        browser.visit(server, "play?name=Bot&autopilot=1")
        first = self.player(server, "Bot", alive=True)["angle"]
        harness.wait_for(lambda: self.player(server, "Bot")["angle"] != first, "a turn")
        browser.visit(server, "play?link=pigeon&room=" + "x" * 5000)
        browser.wait_for_notice("a room's name has at most")
        browser.wait_for_notice("neither webrtc nor websocket")

    def test_with_storage_blocked_it_plays_and_says_that_nothing_is_kept(self):
        server = self.web_server()
        browser = self.browser(preferences={"profile.default_content_setting_values.cookies": 2})
        self.join(server, browser)
        browser.wait_for_notice("nothing is kept")
        self.assert_steers(server, browser)

    def test_firefox_plays(self):
        # It has no WebGL when it is headless.
        server, display, profile = self.web_server(), desktop.Display((500, 400)), self.folder()
        self.addCleanup(display.close)
        (profile / "user.js").write_text(
            'user_pref("browser.preonboarding.enabled", false);\n'
            'user_pref("termsofuse.bypassNotification", true);\n'
            'user_pref("datareporting.policy.dataSubmissionEnabled", false);\n')
        firefox = subprocess.Popen(
            [shutil.which("firefox-esr"), "--no-remote", "--profile", profile, "--kiosk",
             f"http://{browsers.ADDRESS}:{server.port}/play?name=Ada"],
            env=harness.environment({"DISPLAY": display.name, "HOME": str(profile)}),
            stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
        self.addCleanup(self.end_process, firefox)
        self.assertIn(self.player(server, alive=True)["link"], ("webrtc", "websocket"))
        window = harness.wait_for(lambda: display.xdotool(
            "search", "--onlyvisible", "--name", "Match - Ratsnake", check=False), "the match")
        display.xdotool("windowfocus", "--sync", window, "mousemove", 250, 200)

        # Nothing tells when this page knows of its snake, and a tap before that steers nothing.
        def obeys(key, degrees):
            display.xdotool("key", key)
            return browsers.angle_between(self.player(server)["angle"], degrees) <= 0.5
        for key, degrees in (("Up", 90), ("Left", 180)):
            harness.wait_for(lambda: obeys(key, degrees), f"the snake to head at {degrees}")
