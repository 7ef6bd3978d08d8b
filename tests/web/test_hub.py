"""A browser on the page of a real hub, with three real servers."""

import contextlib
import re

import browser as browsers
import community
import desktop
import harness
import proxy

PUBLIC = ("--bind", "0.0.0.0")


def people(members):
    return [(member, player) for member in members for player in member.get("/v1/players")
            if player["connected"]]


class Hub(browsers.TestCase, community.TestCase):
    def start_community(self, members=3, hub_settings=None, **settings):
        self.the_hub = self.hub(*PUBLIC, settings=hub_settings)
        self.url = f"http://{browsers.ADDRESS}:{self.the_hub.port}/"
        self.members = [self.start_member(f"Den {number}", **settings) for number in range(members)]

    def start_member(self, name, **settings):
        return self.member(self.the_hub, *PUBLIC, settings={
            **harness.OPEN_FIELD, "hub.url": self.url, "server.name": name, **settings})

    def wait_for_people(self, count, members=None):
        """Returns (server, player) pairs, by name."""
        def found():
            pairs = people(members or self.members)
            return len(pairs) == count and sorted(pairs, key=lambda pair: pair[1]["name"])
        return harness.wait_for(found, f"{count} people")

    def drain(self, member):
        """Returns the others."""
        self.assertEqual(member.post("/v1/drain")[0], 200)
        return [other for other in self.members if other is not member]

    def native(self, *arguments):
        display = desktop.Display()
        self.addCleanup(display.close)
        game = desktop.Game(display, self.folder(), *arguments)
        self.addCleanup(game.close)
        return game.find_window().resize(desktop.SMALL)

    @contextlib.contextmanager
    def without_udp(self):
        with contextlib.ExitStack() as rules:
            for member in self.members:
                rules.enter_context(browsers.losing(f"ipproto udp dport {member.port}"))
            yield

    def test_an_https_hub_leads_to_a_member_over_webrtc_or_else_its_relay(self):
        self.start_community(hub_settings={"web.trusted_proxies": "127.0.0.1"})
        front = proxy.Proxy(self, self.the_hub.port, "caddy", proxy.SUB_PATH)
        browser = self.browser()
        browser.driver.get(front.url)
        browser.wait_for_screen("")
        browser.open("Play", "Match")
        [(_, player)] = self.wait_for_people(1)
        self.assertEqual(player["link"], "webrtc")

        with self.without_udp():
            browser.driver.get(f"{front.url}play?name=Ada")
            browser.wait_for_screen("Match")
            member = harness.wait_for(lambda: next(
                (member for member, player in people(self.members) if player["name"] == "Ada"),
                None), "Ada")
            self.assert_steers(member, browser)
            player = self.player(member, link="websocket")

        # The hub dials the member at the machine's other address.
        self.assertEqual(player["address"], "127.0.0.1")
        self.assertEqual(self.the_hub.metrics()["ratsnake_hub_relays"], 1)

    def test_a_relayed_player_resumes_when_a_killed_hub_is_back(self):
        self.start_community()
        browser = self.browser()
        browser.driver.get(f"{self.url}play?name=Ada&link=websocket")
        [(member, before)] = self.wait_for_people(1)
        browser.wait_for_screen("Match")
        self.kill(self.the_hub)
        self.player(member, connected=False)
        self.revive(self.the_hub)
        self.assertEqual(self.player(member)["id"], before["id"])
        self.assertEqual(member.metrics()["ratsnake_joins_total"], 1)
        self.assert_steers(member, browser)

    def test_a_browsers_party_takes_in_the_native_game_and_moves_as_one(self):
        self.start_community()
        browser = self.browser()
        browser.driver.get(f"{self.url}play?name=Ada&party=new")
        browser.wait_for_screen("Lobby")
        game = self.native(browser.copied_by("Copy link"), "--name", "Bo")
        [(old, ada), (bos_server, bo)] = self.wait_for_people(2)
        self.assertEqual((bos_server, bo["party"]), (old, ada["party"]))
        game.wait_for_screen("Lobby")

        [(new, ada_now), (bos_server, bo_now)] = self.wait_for_people(2, self.drain(old))
        self.assertEqual((bos_server, ada_now["party"], bo_now["party"]),
                         (new, ada["party"], ada["party"]))
        browser.wait_for_screen("Lobby")
        self.assertIn("Rounds", browser.widgets, "only the leader has the plan's rows")

    def test_the_native_games_party_takes_in_a_browser(self):
        self.start_community()
        game = self.native(self.url, "--party", "new")
        code = harness.wait_for(lambda: re.search(r"party (\w{6})", game.errors), "the code")[1]
        browser = self.browser()
        browser.driver.get(f"{self.url}play?party={code}")
        browser.wait_for_screen("Lobby")
        browser.open("Choose your name", "Name")
        browser.type("Ada")
        browser.open("Done", "Lobby")
        harness.wait_for(lambda: any(player["name"] == "Ada" for _, player in people(self.members)),
                         "the new name")
        [(one, first), (other, second)] = self.wait_for_people(2)
        self.assertIn("Ada", (first["name"], second["name"]))
        self.assertEqual((one, first["party"], second["party"]), (other, code, code))

    def test_a_members_own_page_sends_its_party_to_the_hubs_page(self):
        self.start_community()
        old, browser = self.members[0], self.browser()
        browser.visit(old, "play?name=Ada&party=new")
        browser.wait_for_screen("Lobby")
        [usual] = old.get("/v1/rooms")
        browser.choose("Mode", share=0.95)
        [before] = harness.wait_for(
            lambda: [room for room in old.get("/v1/rooms") if room["mode"] != usual["mode"]],
            "the other mode")
        [(new, player)] = self.wait_for_people(1, self.drain(old))
        self.assertTrue(browser.driver.current_url.startswith(f"{self.url}play?"))
        self.assertEqual((player["name"], player["party"]), ("Ada", before["party"]))
        self.assertEqual([room["mode"] for room in new.get("/v1/rooms")], [before["mode"]])

    def test_a_full_house_is_a_wait_that_ends_in_a_match(self):
        self.start_community(members=0)
        browser = self.browser()
        browser.driver.get(f"{self.url}play?name=Ada&spectate=1")
        harness.wait_for(lambda: self.the_hub.metrics()[
            'ratsnake_hub_plays_total{outcome="no_server"}'] >= 2, "a second request")
        browser.wait_for_screen("Connecting")
        self.screenshot(browser, "waiting-for-a-seat")
        self.player(self.start_member("Late"), spectating=True)
        browser.wait_for_screen("Match")

    def test_the_list_pings_members_and_links_to_guests(self):
        self.start_community(hub_settings={"hub.open": "on"})
        guest = self.web_server(**{"hub.url": self.url, "server.name": "<b>Visitor</b>"})
        self.the_hub.wait_for_servers(4)
        browser = self.browser()
        browser.resize(390, 844, touch=True)
        browser.driver.get(self.url)
        browser.wait_for_screen("")
        with browsers.losing(f"ipproto udp dport {self.members[2].port}"):
            browser.open("Join a game", "Servers")
            harness.wait_for(lambda: "No ping" in browser.texts, "the blocked member's turn")
        self.assertEqual(sum(bool(re.fullmatch(r"\d+ ms", text)) for text in browser.texts), 2)
        self.assertIn("<b>Visitor</b>", browser.texts)
        self.screenshot(browser, "servers-phone")
        browser.resize(1000, 625)
        browser.wait_for_frames()
        self.screenshot(browser, "servers-desktop")
        browser.resize(*browsers.SMALL)
        browser.open("Member", "Server")
        browser.open("Quick play", "Match")
        self.wait_for_people(1)
        browser.open("Menu")
        browser.open("Leave the match", "Server")
        browser.open("Back", "Servers")
        browser.choose("Search")
        browser.type("visitor")
        browser.choose("Guest")
        harness.wait_for(lambda: browser.driver.current_url ==
                         f"http://{browsers.ADDRESS}:{guest.port}/", "the guest's page")
