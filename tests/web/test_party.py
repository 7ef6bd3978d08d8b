"""A browser and the native game spend an evening together."""

import browser as browsers
import desktop
import harness

ROUNDS = {"rules.mode": "hunt", "rules.round_seconds": 3, "server.results_seconds": 2}


class Party(browsers.TestCase):
    def native(self, *arguments):
        display = desktop.Display()
        self.addCleanup(display.close)
        game = desktop.Game(display, self.folder(), *arguments)
        self.addCleanup(game.close)
        return game.find_window().resize(desktop.SMALL)

    def open_party(self, server, browser):
        """Returns the link that the lobby copies."""
        browser.visit(server)
        browser.wait_for_screen("")
        browser.open("Play with friends", "Friends")
        browser.open("Start a party", "Lobby")
        return browser.copied_by("Copy link")

    def test_a_series_of_two_goes_on_when_its_leader_leaves(self):
        server, browser = self.web_server(**ROUNDS), self.browser()
        link = self.open_party(server, browser)
        [code] = [room["party"] for room in server.get("/v1/rooms")]
        self.assertEqual(link, f"http://{browsers.ADDRESS}:{server.port}/play?party={code}")
        browser.press("Escape")
        browser.open("Menu")
        browser.open("Leave the match", "Friends")

        # The party waits for its people, and the native game comes first.
        leader = self.native(link, "--name", "Bo")
        leader.wait_for_screen("Lobby")
        browser.driver.get(f"{link}&name=Ada")
        browser.wait_for_screen("Lobby")
        self.assertNotIn("Rounds", browser.widgets)
        leader.press("Up", "Up", "Left", "Down", "Down", "Return")
        browser.choose("Ready")
        harness.wait_for(lambda: server.get("/v1/results"), "the first round")
        self.assertEqual(leader.quit(), 0)

        browser.wait_for_screen("Podium")
        self.screenshot(browser, "podium")
        rows = server.get("/v1/results")
        self.assertEqual(sorted((row["round"], row["name"]) for row in rows if row["rank"]),
                         [(1, "Ada"), (1, "Bo"), (2, "Ada")])
        self.assertIn("Rematch", browser.widgets)
        browser.open("To the lobby", "Lobby")
        self.assertIn("Rounds", browser.widgets)
        self.assertEqual(server.metrics()["ratsnake_joins_total"], 3)

    def test_a_player_on_a_phone_chooses_a_name_in_the_lobby(self):
        server, browser = self.web_server(), self.browser()
        browser.resize(320, 200, touch=True)
        browser.visit(server, "play?party=new")
        browser.wait_for_screen("Lobby")
        [before] = server.wait_for_players(1)
        browser.open("Choose your name", "Name")
        browser.type("Ada")
        browser.open("Done", "Lobby")
        self.player(server, party=before["party"])
        server.wait_for_players(1)
        browser.open("Leave", "")
        browser.open("Settings")
        self.assertNotIn("Key bindings", browser.widgets)
        browser.press("Tab")
        self.assertIn("Key bindings", browser.widgets)

    def test_a_wrong_code_says_so(self):
        server, browser = self.web_server(), self.browser()
        browser.visit(server, "play?party=OOPS")
        browser.wait_for_notice("is not a party's code")
        browser.visit(server, "play?party=ZZZZZZ")
        browser.wait_for_notice("No party has that code")

    def test_a_party_comes_back_with_its_server_and_a_new_page(self):
        server, browser = self.web_server(), self.browser()
        self.open_party(server, browser)
        [before] = server.wait_for_players(1)
        browser.evaluate("void (document.documentElement.dataset.build = 'older')")
        browser.evaluate("void (window.isOld = true)")
        server.stop()
        browser.wait_for_screen("Waiting")
        server = self.server("--bind", "0.0.0.0", "--port", server.port, data_dir=server.data_dir)
        [after] = server.wait_for_players(1)
        self.assertEqual((after["identity"], after["party"]), (before["identity"], before["party"]))
        browser.wait_for_screen("Lobby")
        self.assertFalse(browser.evaluate("window.isOld"))
