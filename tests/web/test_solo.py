"""A browser plays alone, and keeps what the player has made."""

import base64
import json
import re

import browser as browsers
import harness


class Solo(browsers.TestCase):
    def at_title(self, server):
        browser = self.browser()
        browser.visit(server)
        browser.wait_for_screen("")
        return browser

    def play_for(self, browser, ticks):
        goal = browser.newest_tick + ticks
        browser.press("ArrowUp")
        harness.wait_for(lambda: browser.newest_tick >= goal, f"{ticks} ticks")

    def save_and_leave(self, browser):
        browser.press("Escape")
        browser.choose("Save and leave")

    def test_every_mode_plays_and_its_replay_verifies_natively(self):
        modes = re.findall(r'X\(MODE_\w+, "(\w+)"\)',
                           (harness.ROOT / "shared/sim/kinds.h").read_text())
        browser = self.at_title(self.web_server())
        browser.open("Solo")
        for mode in modes:
            browser.open("Start", "Match")
            self.play_for(browser, 30)
            self.save_and_leave(browser)
            browser.wait_for_screen("Solo")
            self.assertTrue(browser.stored(f"data/{mode}.save"), mode)
            browser.choose("Mode", share=0.97)

        browser.reload()
        browser.wait_for_screen("")
        browser.open("Replays")
        browser.choose("Download")
        replay = browser.wait_for_download("*.rsr")
        verified = harness.run("ratsnake-sim", "verify", replay)
        self.assertEqual(verified.returncode, 0, verified)
        self.assertGreaterEqual(
            len(harness.run("ratsnake-sim", "trace", replay).stdout.splitlines()), 30)
        browser.open("Replay")

    def test_a_native_replay_plays_when_dropped_or_picked(self):
        replay, junk = self.folder() / "first.rsr", self.folder() / "junk.rsr"
        harness.run("ratsnake-sim", "run", harness.ROOT / "examples/scenarios/first.ini",
                    "--record", replay)
        junk.write_text("no replay")
        browser = self.at_title(self.web_server())
        browser.drop(junk)
        browser.wait_for_notice("junk.rsr: ")
        browser.drop(replay)
        browser.wait_for_screen("Replay")
        browser.open("Leave", "")
        browser.open("Replays")
        browser.pick("Open a file", replay)
        browser.wait_for_screen("Replay")

    def test_a_run_is_saved_when_the_page_is_hidden_or_reloaded(self):
        browser = self.at_title(self.web_server())
        browser.open("Solo")
        browser.open("Start", "Match")
        self.save_and_leave(browser)
        saves = [browser.stored("data/hunt.save")]
        browser.open("Continue", "Match")
        self.play_for(browser, 6)
        with browser.hidden():
            pass
        browser.wait_for_screen("Menu")
        saves.append(browser.stored("data/hunt.save"))
        browser.open("Resume", "Match")
        self.play_for(browser, 6)
        browser.reload()
        browser.wait_for_screen("")
        saves.append(browser.stored("data/hunt.save"))
        self.assertEqual(len(set(saves) - {None}), 3)
        browser.open("Continue", "Match")
        browser.press("Escape")
        browser.choose("Give up")
        browser.wait_for_frames()
        browser.open("Give up", "")
        self.assertIsNone(browser.stored("data/hunt.save"))

    def test_settings_survive_a_reload_and_move_with_the_identity(self):
        server = self.web_server()
        browser = self.at_title(server)
        browser.open("Settings")
        browser.choose("Name")
        browser.type("Ada")
        browser.reload()
        browser.wait_for_screen("")
        browser.open("Settings")
        browser.choose("Export player")
        exported = browser.wait_for_download("ratsnake-player.json")
        browser.open("Back", "")
        browser.open("Play", "Match")
        identity = self.player(server)["identity"]

        # Another address of the same server is another place to the browser.
        browser.driver.get(f"http://127.0.0.1:{server.port}/")
        server.wait_for_players(0)
        browser.wait_for_screen("")
        browser.open("Settings")
        stranger = browser.stored("data/identity.key")
        junk = self.folder() / "junk.json"
        junk.write_text('{"ratsnake_player": 1, "files": {"data/identity.key": "c2hvcnQ="}}')
        browser.pick("Import player", junk)
        browser.wait_for_notice("junk.json is neither")
        self.assertEqual(browser.stored("data/identity.key"), stranger)
        browser.choose("Reduced motion")
        browser.evaluate("void (window.confirm = () => true)")
        browser.pick("Import player", exported)
        browser.wait_for_screen("")
        browser.open("Play", "Match")
        self.assertEqual(self.player(server)["identity"], identity)
        self.assertNotRegex(browser.stored("config/settings.ini"), r"(?m)^reduced_motion *= *on")

    def test_the_stored_export_of_format_1_is_imported_whole(self):
        sample = harness.ROOT / "tests/formats/player-1.json"
        browser = self.at_title(self.web_server())
        browser.open("Settings")
        browser.evaluate("void (window.confirm = () => true)")
        browser.pick("Import player", sample)
        browser.wait_for_screen("")
        for place, code in json.loads(sample.read_text())["files"].items():
            self.assertEqual(browser.stored(place), base64.b64decode(code).decode("latin-1"))

    def test_an_identity_key_with_stray_spaces_is_imported_as_the_game_reads_it(self):
        key = self.folder() / "identity.key"
        key.write_text("5a" * 32 + " \n")
        browser = self.at_title(self.web_server())
        browser.open("Settings")
        browser.evaluate("void (window.confirm = () => true)")
        browser.pick("Import player", key)
        browser.wait_for_screen("")
        self.assertEqual(browser.stored("data/identity.key"), "5a" * 32 + "\n")
