"""A browser plays on a real server, over each link."""

import shutil
import subprocess
import urllib.parse

import browser as browsers
import desktop
import harness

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

    def test_it_joins_enet_players_over_websocket(self):
        self.plays_with_enet_players("websocket")

    def test_it_joins_enet_players_over_webrtc(self):
        self.plays_with_enet_players("webrtc")

    def test_it_falls_back_to_websocket_when_udp_is_blocked(self):
        server, browser = self.web_server(), self.browser()
        self.block("udp", server.port)
        self.assertEqual(self.join(server, browser)["link"], "websocket")
        self.assert_steers(server, browser)

    def test_it_prefers_webrtc_and_resumes_over_websocket_when_that_stops(self):
        server, browser = self.web_server(), self.browser()
        before = self.join(server, browser)
        self.assertEqual(before["link"], "webrtc")
        self.block("udp", server.port)
        self.player(server, id=before["id"], link="websocket")
        self.assert_steers(server, browser)

    def test_it_resumes_after_the_page_was_frozen(self):
        server, browser = self.web_server(), self.browser()
        before = self.join(server, browser, "&link=websocket")
        browser.devtools("Page.setWebLifecycleState", state="frozen")
        self.player(server, connected=False)
        browser.devtools("Page.setWebLifecycleState", state="active")
        self.player(server, id=before["id"])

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
        browser.touch("touchStart", (0, 0))
        for place, degrees in (((60, 60), -45), ((-60, 60), -135)):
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

    def test_the_identity_survives_a_reload_which_frees_the_seat(self):
        server, browser = self.web_server(), self.browser()
        before = self.join(server, browser, "&link=websocket")
        browser.visit(server)
        server.wait_for_players(0)
        self.assertEqual(self.join(server, browser)["identity"], before["identity"])

    def test_the_values_of_a_link_stay_text(self):
        name = "<img src=x>&\"'%s"
        server = self.web_server("--set", "room.den.seats=4", "--name", "\"><b>Den</b>")
        browser = self.browser()
        browser.visit(server, "play?" + urllib.parse.urlencode(
            {"name": name, "room": "den", "spectate": 1}))
        self.player(server, name, room="den", spectating=True)
        self.assertEqual(browser.evaluate("document.querySelector('h1').textContent"),
                         "\"><b>Den</b>")
        browser.visit(server, "play?link=pigeon&room=" + "x" * 5000)
        browser.wait_for_notice("a room's name has at most")
        browser.wait_for_notice("neither webrtc nor websocket")

    def test_with_storage_blocked_it_plays_and_says_that_nothing_is_kept(self):
        server = self.web_server()
        browser = self.browser(preferences={"profile.default_content_setting_values.cookies": 2})
        self.join(server, browser)
        browser.wait_for_notice("nothing is kept")
        self.assert_steers(server, browser)

    def test_a_browser_that_lacks_something_gets_a_sentence(self):
        server, browser = self.web_server(), self.browser(flags=["--disable-3d-apis"])
        browser.visit(server)
        self.assertIn("needs WebGL", harness.wait_for(lambda: browser.problem))
        browser.before_each_page("delete window.WebAssembly")
        browser.reload()
        self.assertIn("needs WebAssembly", harness.wait_for(lambda: browser.problem))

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
        self.player(server, alive=True)
        window = harness.wait_for(lambda: display.xdotool(
            "search", "--onlyvisible", "--name", "Match - Ratsnake", check=False), "the match")
        display.xdotool("windowfocus", "--sync", window, "mousemove", 250, 200)
        for key, degrees in (("Up", 90), ("Left", 180)):
            display.xdotool("key", key)
            self.assert_turns_to(server, degrees)
