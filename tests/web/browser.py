"""Opens the page in a real Chromium, and works it as a player would. See scripts/test-web."""

import atexit
import contextlib
import functools
import os
import shutil
import subprocess
from collections import namedtuple
from pathlib import Path

from selenium import webdriver
from selenium.webdriver.chrome.service import Service

import harness

ADDRESS = "192.0.2.1"  # not a secure context, as with a link to a server on a LAN
SMALL = (400, 250)  # WebGL is drawn in software here, and a small page keeps it cheap
FLAGS = ["--headless", "--enable-unsafe-swiftshader", "--mute-audio", "--disable-quic",
         "--no-first-run", "--disable-background-networking", "--disable-component-update",
         "--disable-sync", "--disable-dev-shm-usage", "--no-proxy-server",
         "--autoplay-policy=document-user-activation-required",
         "--ignore-certificate-errors"]  # the proxies sign their own, and there is no other host

KEY_CODES = {"Enter": 13, "Escape": 27, "Tab": 9, "Backspace": 8, "ArrowLeft": 37, "ArrowUp": 38,
             "ArrowRight": 39, "ArrowDown": 40, "F3": 114}

# The page's main module. client/platform/web/browser.h has the lines of its describe().
MAIN_MODULE = "import(document.querySelector('script[type=module]').src)"

Box = namedtuple("Box", "x y width height scroll")  # in CSS pixels from the top left


def start_chromium(flags=(), preferences=None):
    """With a new profile."""
    options = webdriver.ChromeOptions()
    options.binary_location = shutil.which("chromium")
    for flag in [*FLAGS, *flags, *(["--no-sandbox"] if os.geteuid() == 0 else [])]:
        options.add_argument(flag)
    options.add_experimental_option("prefs", preferences or {})
    options.set_capability("goog:loggingPrefs", {"browser": "ALL"})
    driver = webdriver.Chrome(service=Service(shutil.which("chromedriver")), options=options)
    driver.set_script_timeout(harness.PATIENCE)
    return driver


@functools.cache
def shared_chromium():
    """Starting one takes longer than most tests. Each server's port has storage of its own."""
    driver = start_chromium()
    atexit.register(driver.quit)
    return driver


class Browser:
    """A new tab. It fetches nothing until visit()."""

    def __init__(self, driver, downloads):
        self.driver, self.downloads = driver, downloads
        self.console = []
        self.first_tab = driver.current_window_handle
        driver.switch_to.new_window("tab")
        self.devtools("Browser.setDownloadBehavior", behavior="allow", downloadPath=str(downloads))
        self.resize(*SMALL)

    def close(self):
        for tab in set(self.driver.window_handles) - {self.first_tab}:
            self.driver.switch_to.window(tab)
            self.driver.close()
        self.driver.switch_to.window(self.first_tab)

    def devtools(self, method, **parameters):
        return self.driver.execute_cdp_cmd(method, parameters)

    def evaluate(self, expression):
        return self.driver.execute_script(f"return {expression}")

    def before_each_page(self, script):
        self.devtools("Page.addScriptToEvaluateOnNewDocument", source=script)

    def resize(self, width, height, pixel_ratio=1, touch=False):
        self.size, self.has_touch = (width, height), touch
        self.devtools("Emulation.setDeviceMetricsOverride", width=width, height=height,
                      deviceScaleFactor=pixel_ratio, mobile=touch)
        self.devtools("Emulation.setTouchEmulationEnabled", enabled=touch)

    def visit(self, server, path=""):
        self.driver.get(f"http://{ADDRESS}:{server.port}/{path}")

    def reload(self):
        self.driver.refresh()

    def read_console(self):
        self.console += self.driver.get_log("browser")
        return self.console

    def wait_for_notice(self, words):
        """The game prints whatever it shows as a notice."""
        harness.wait_for(lambda: any(words in line["message"] for line in self.read_console()),
                         f"a notice with {words!r}")

    @property
    def problem(self):
        return self.evaluate("document.getElementById('problem').textContent")

    def wait_for_screen(self, name):
        """The title screen has no name."""
        def is_shown():
            assert not self.problem, (self.problem, self.read_console())
            return self.driver.title == (f"{name} - Ratsnake" if name else "Ratsnake")
        harness.wait_for(is_shown, f"the screen {name!r}")
        self.wait_for_frames()

    def described(self, kind):
        text = self.driver.execute_async_script(
            f"{MAIN_MODULE}.then((main) => arguments[0](main.describe()))")
        return [words[1:] for words in (line.split("\t") for line in text.splitlines())
                if words[0] == kind]

    @property
    def newest_tick(self):
        return int((self.described("snapshot") or [[0]])[0][0])

    @property
    def widgets(self):
        """By name. Of several with one name, it has the first."""
        return {name: Box(*(float(share) * size for share, size in zip(shares, self.size * 2)),
                          int(scroll))
                for name, *shares, scroll in reversed(self.described("widget"))}

    @property
    def texts(self):
        """Those of the top screen."""
        return [text for [text] in self.described("text")]

    def copied_by(self, button):
        self.evaluate("""void (document.execCommand = () => {
            const clipboardData = new DataTransfer();
            document.dispatchEvent(new ClipboardEvent("copy", {clipboardData}));
            return window.copied = clipboardData.getData("text/plain");
        })""")
        self.choose(button)
        return harness.wait_for(lambda: self.evaluate("window.copied"), "the copy")

    def scroll(self, notches):
        """Turns the wheel, down if that is positive."""
        self.devtools("Input.dispatchMouseEvent", type="mouseWheel", deltaX=0,
                      deltaY=100 * notches, **self._from_middle(0, 0))
        self.wait_for_frames()

    def choose(self, name, share=0.5):
        """Clicks or taps the widget whose name begins so, that far along it."""
        def find():
            widgets = self.widgets
            box = widgets.get(name) or next(
                (box for other, box in widgets.items() if other.startswith(name)), None)
            if box and box.scroll:
                self.scroll(box.scroll)
            return box and not box.scroll and box
        box = harness.wait_for(find, f"the widget {name!r}")
        place = (box.x + share * box.width - self.size[0] / 2,
                 box.y + box.height / 2 - self.size[1] / 2)
        if self.has_touch:
            self.touch("touchStart", place)
            self.touch("touchEnd")
        else:
            self.click(*place)

    def open(self, button, screen=None):
        self.choose(button)
        self.wait_for_screen(button if screen is None else screen)

    @contextlib.contextmanager
    def hidden(self):
        """Puts another tab in front."""
        own = self.driver.current_window_handle
        self.evaluate("void document.addEventListener('visibilitychange', "
                      "() => window.wasHidden ||= document.hidden)")
        self.driver.switch_to.new_window("tab")
        yield
        self.driver.close()
        self.driver.switch_to.window(own)
        assert self.evaluate("window.wasHidden"), "the tab was never hidden"

    def pick(self, button, path):
        """Answers the file picker that the button opens."""
        self.devtools("Page.enable")
        self.devtools("Page.setInterceptFileChooserDialog", enabled=True)
        self.evaluate("void (HTMLInputElement.prototype.click = function () "
                      "{ window.picker = this; this.showPicker(); })")
        self.choose(button)
        harness.wait_for(lambda: self.evaluate("Boolean(window.picker)"), "the file picker")
        picker = self.devtools("Runtime.evaluate", expression="picker")["result"]["objectId"]
        self.evaluate("delete window.picker")
        self.devtools("DOM.setFileInputFiles", files=[str(path)], objectId=picker)

    def wait_for_frames(self, count=2):
        self.driver.execute_async_script("""
            const wait = (left) => left ? requestAnimationFrame(() => wait(left - 1)) : done();
            const [count, done] = arguments;
            wait(count);""", count)

    def press_without_waiting(self, code):
        key = code.removeprefix("Key").lower() if code.startswith("Key") else code
        for kind in ("rawKeyDown", "keyUp"):
            self.devtools("Input.dispatchKeyEvent", type=kind, code=code, key=key,
                          windowsVirtualKeyCode=KEY_CODES.get(code) or ord(key.upper()))

    def press(self, *codes):
        for code in codes:
            self.press_without_waiting(code)
            self.wait_for_frames()

    def type(self, text):
        """As an input method or an on-screen keyboard does: with no keys at all."""
        harness.wait_for(lambda: self.evaluate("document.activeElement.id") == "field", "the field")
        self.devtools("Input.imeSetComposition", text=text[0], selectionStart=1, selectionEnd=1)
        self.wait_for_frames()
        self.devtools("Input.insertText", text=text)
        self.wait_for_frames()

    def _from_middle(self, x, y):
        return {"x": self.size[0] / 2 + x, "y": self.size[1] / 2 + y}

    def click(self, x, y):
        """Places are in CSS pixels from the middle of the page."""
        for kind in ("mouseMoved", "mousePressed", "mouseReleased"):
            self.devtools("Input.dispatchMouseEvent", type=kind, button="left", clickCount=1,
                          **self._from_middle(x, y))
        self.wait_for_frames()

    def touch(self, kind, *places):
        self.devtools("Input.dispatchTouchEvent", type=kind, touchPoints=[
            {"id": number, **self._from_middle(*place)} for number, place in enumerate(places)])
        self.wait_for_frames()

    def drop(self, path):
        data = {"items": [], "files": [str(path)], "dragOperationsMask": 1}
        for kind in ("dragEnter", "dragOver", "drop"):
            self.devtools("Input.dispatchDragEvent", type=kind, data=data,
                          **self._from_middle(0, 0))

    def wait_for_download(self, pattern):
        return harness.wait_for(lambda: next(self.downloads.glob(pattern), None), "the download")

    def stored(self, place):
        return self.evaluate(f"localStorage.getItem('ratsnake/{place}')")


def ip(command):
    subprocess.run(["ip", *command.split()], check=True)


@contextlib.contextmanager
def losing(packets):
    """Packets that match that selector of ip-rule(8) are lost on the way."""
    ip(f"rule add priority 10 {packets} lookup 10")
    try:
        yield
    finally:
        ip(f"rule delete priority 10 {packets} lookup 10")


def angle_between(a, b):
    return abs((a - b + 180) % 360 - 180)


class TestCase(harness.TestCase):
    def setUp(self):
        self.assertEqual(os.environ.get("TEST_OWN_NETWORK"), "1", "run scripts/test-web")

    def web_server(self, *arguments, **settings):
        server = self.server("--bind", "0.0.0.0", *arguments,
                             settings={**harness.OPEN_FIELD, **settings})
        server.wait_for_log("play at http")
        return server

    def browser(self, **options):
        """At the end, the page must have thrown nothing and broken no rule of its own policy."""
        driver = start_chromium(**options) if options else shared_chromium()
        browser = Browser(driver, self.folder())
        self.addCleanup(driver.quit if options else browser.close)
        self.addCleanup(self._check_console, browser)
        self.addCleanup(self.screenshot, browser)
        return browser

    def screenshot(self, browser, name=""):
        if folder := os.environ.get("TEST_SCREENSHOTS"):
            browser.driver.save_screenshot(str(Path(folder, f"{name or self._testMethodName}.png")))

    def _check_console(self, browser):
        self.assertEqual([line for line in browser.read_console() if line["level"] == "SEVERE"
                          and line["source"] in ("javascript", "security")], [])

    def player(self, server, name="Ada", **wanted):
        """Waits until the server has somebody of that name, and with those values."""
        wanted = {"name": name, "connected": True, **wanted}
        return harness.wait_for(lambda: next((player for player in server.get("/v1/players")
                                              if wanted.items() <= player.items()), None),
                                f"a player with {wanted}")

    def join(self, server, browser, query=""):
        browser.visit(server, f"play?name=Ada{query}")
        browser.wait_for_screen("Match")
        return self.wait_for_snake(server, browser)

    def wait_for_snake(self, server, browser):
        """A tap or a click before the page knows of its snake steers nothing."""
        player = self.player(server, alive=True)
        goal = harness.wait_for(lambda: browser.newest_tick, "a snapshot") + 30
        harness.wait_for(lambda: browser.newest_tick >= goal, "a later snapshot")
        browser.wait_for_frames()
        return player

    def assert_turns_to(self, server, degrees, tolerance=0.5):
        harness.wait_for(lambda: angle_between(self.player(server)["angle"], degrees) <= tolerance,
                         f"the snake to head at {degrees}")

    def assert_steers(self, server, browser):
        """One key might only repeat where the snake was heading."""
        self.wait_for_snake(server, browser)
        for key, degrees in (("ArrowUp", 90), ("KeyA", 180)):
            browser.press(key)
            self.assert_turns_to(server, degrees)
