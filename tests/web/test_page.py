"""The page around the game: loading, the screen, and sound."""

import json

import browser as browsers
import harness

# The loudest sample that has gone to the speakers.
EAR = """
    window.loudest = 0;
    const create = AudioContext.prototype.createScriptProcessor;
    AudioContext.prototype.createScriptProcessor = function (...values) {
        window.speakers = this;
        const node = create.apply(this, values);
        setTimeout(() => node.addEventListener("audioprocess", ({outputBuffer}) => {
            loudest = Math.max(loudest, ...outputBuffer.getChannelData(0));
        }));
        return node;
    };"""


class Page(browsers.TestCase):
    def test_a_browser_that_lacks_something_gets_a_sentence(self):
        server, browser = self.web_server(), self.browser(flags=["--disable-3d-apis"])
        browser.visit(server)
        self.assertIn("needs WebGL", harness.wait_for(lambda: browser.problem))
        browser.before_each_page("delete window.WebAssembly")
        browser.reload()
        self.assertIn("needs WebAssembly", harness.wait_for(lambda: browser.problem))

    def test_a_tab_that_was_left_open_takes_the_page_of_an_upgraded_server(self):
        browser, data = self.browser(), self.folder()
        server = self.server("--bind", "0.0.0.0", data_dir=data)
        browser.visit(server)
        browser.wait_for_screen("")
        server.stop()
        self.server("--bind", "0.0.0.0", "--port", server.port, data_dir=data,
                    name="server_with_test_page")
        self.assertTrue(browser.evaluate("Boolean(window.canvas)"))
        browser.press_without_waiting("Enter")
        harness.wait_for(lambda: browser.evaluate("!window.canvas"), "the other page")

    def test_the_bar_fills_and_a_phone_can_install_the_page(self):
        server, browser = self.web_server(**{"server.name": 'The "Den"'}), self.browser()
        browser.visit(server)
        browser.wait_for_screen("")
        self.assertGreater(browser.evaluate("progress.max"), 500_000)
        self.assertAlmostEqual(browser.evaluate("progress.position"), 1, places=3)
        manifest = browser.devtools("Page.getAppManifest")
        self.assertEqual((manifest["errors"], json.loads(manifest["data"])["name"]),
                         ([], 'Ratsnake on The "Den"'))
        self.assertEqual(browser.driver.execute_async_script("""
            const preview = new Image();
            preview.src = document.querySelector("[property='og:image']").content;
            preview.decode().then(() => arguments[0](preview.width));"""), 512)

    def test_sound_starts_with_the_first_tap(self):
        browser = self.browser()
        browser.resize(*browsers.SMALL, touch=True)
        browser.before_each_page(EAR)
        browser.visit(self.web_server())
        browser.wait_for_screen("")
        self.assertEqual(browser.evaluate("speakers.state"), "suspended")
        browser.open("Help")
        harness.wait_for(lambda: browser.evaluate("loudest") > 0.01, "a sound")

    def test_back_acts_as_escape_and_leaves_only_from_the_title(self):
        server, browser = self.web_server(), self.browser()
        browser.resize(*browsers.SMALL, touch=True)
        browser.visit(server, "play?party=new")
        link = browser.driver.current_url

        def go_back_to(screen):
            browser.driver.back()
            browser.wait_for_screen(screen)
            harness.wait_for(lambda: browser.evaluate("history.state.isExtra"), "the extra entry")
            self.assertEqual(browser.driver.current_url, link)

        browser.wait_for_screen("Lobby")
        go_back_to("Match")
        self.assertIn("Back to the lobby", browser.widgets, "these are a finger's words")
        browser.open("Menu")
        browser.open("Help")
        go_back_to("Menu")
        self.assertEqual(server.metrics()["ratsnake_joins_total"], 1)
        browser.open("Leave the match", "")
        browser.open("Help")
        browser.driver.back()
        browser.wait_for_screen("")
        browser.open("Help")
        browser.open("Back", "")
        harness.wait_for(lambda: not browser.evaluate("history.state.isExtra"), "the first entry")
        browser.driver.back()
        self.assertEqual(browser.driver.current_url, "about:blank")

    def test_the_text_field_scrolls_away_with_its_row(self):
        browser = self.browser()
        browser.visit(self.web_server())
        browser.wait_for_screen("")
        browser.open("Settings")
        browser.choose("Name")
        is_shown = """(({x, y, width, height}) => document.elementFromPoint(
            x + width / 2, y + height / 2) === field)(field.getBoundingClientRect())"""
        self.assertTrue(browser.evaluate(is_shown))
        browser.scroll(1)
        self.assertGreater(browser.evaluate("field.offsetTop + field.offsetHeight / 2"), 0)
        self.assertFalse(browser.evaluate(is_shown))

    def test_buttons_avoid_the_notch_and_full_screen_follows_the_browser(self):
        browser = self.browser()
        browser.resize(640, 320, touch=True)
        browser.devtools("Emulation.setSafeAreaInsetsOverride", insets={"right": 90})
        browser.visit(self.web_server())
        browser.wait_for_screen("")
        self.assertLessEqual(max(box.x + box.width for box in browser.widgets.values()), 640 - 90)
        browser.open("Settings")
        for _ in range(2):
            browser.choose("Full screen")
            harness.wait_for(lambda: browser.evaluate("Boolean(document.fullscreenElement)"),
                             "full screen")
            browser.driver.execute_async_script("document.exitFullscreen().then(arguments[0])")
            browser.wait_for_frames()
