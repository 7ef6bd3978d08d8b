"""Runs the real game on a virtual display, and works it with xdotool as a player would."""

import os
import signal
import subprocess
import tempfile

import harness

CANVAS = (1280, 800)  # places on the screen are given for a window of this size
SMALL = (384, 240)  # a desktop in miniature, which is cheap to draw in software


class Display:
    """An X server with no window manager, on a free display number."""

    def __init__(self, size=CANVAS):
        self.process = subprocess.Popen(
            ["Xvfb", "-displayfd", "1", "-screen", "0", f"{size[0]}x{size[1]}x24", "-noreset",
             "-nolisten", "tcp"],
            stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, encoding="ascii")
        number = self.process.stdout.readline().strip()
        assert number, "Xvfb did not start"
        self.name = f":{number}"

    def xdotool(self, *arguments, check=True):
        return subprocess.run(
            ["xdotool", *map(str, arguments)], env={**os.environ, "DISPLAY": self.name},
            capture_output=True, encoding="utf-8", check=check,
            timeout=harness.PATIENCE).stdout.strip()

    def close(self):
        def has_ended():
            self.process.terminate()  # each time, since it misses one that comes as it falls asleep
            return self.process.poll() is not None
        harness.wait_for(has_ended, "Xvfb to end")
        self.process.stdout.close()


def game_environment(home, display_name):
    """Keeps the game away from the real player's files, display and speakers."""
    return {"XDG_CONFIG_HOME": str(home / "config"), "XDG_DATA_HOME": str(home / "data"),
            "DISPLAY": display_name, "SDL_VIDEODRIVER": "x11", "SDL_AUDIODRIVER": "dummy",
            "SDL_RENDER_DRIVER": "software", "SDL_FRAMEBUFFER_ACCELERATION": "0",
            "DBUS_SESSION_BUS_ADDRESS": "disabled:", "XMODIFIERS": "@im=none"}


class Game:
    """A running ratsnake."""

    def __init__(self, display, home, *arguments, program=None, env=None):
        self.display = display
        self.size = CANVAS
        self.window = None
        self._errors = tempfile.TemporaryFile("w+", encoding="utf-8", errors="replace")
        self.process = subprocess.Popen(
            [program or harness.program("ratsnake"), *map(str, arguments)], cwd=home,
            env=harness.environment({**game_environment(home, display.name), **(env or {})}),
            stdin=subprocess.DEVNULL, stderr=self._errors)

    @property
    def errors(self):
        return os.pread(self._errors.fileno(), 1 << 20, 0).decode(errors="replace")

    def _ask(self, *arguments):
        assert self.process.poll() is None, f"the game has ended:\n{self.errors}"
        return self.display.xdotool(*arguments, check=False)

    def find_window(self):
        self.window = harness.wait_for(
            lambda: self._ask("search", "--all", "--onlyvisible", "--pid", self.process.pid,
                              "--name", "Ratsnake"), "the window")
        self.display.xdotool("windowmove", self.window, 0, 0, "windowfocus", "--sync", self.window)
        return self

    def resize(self, size):
        self.display.xdotool("windowsize", "--sync", self.window, *size)
        self.size = size
        return self

    def screen(self):
        """The window's title names the screen. The title screen has no name."""
        return self._ask("getwindowname", self.window).removesuffix("Ratsnake").removesuffix(" - ")

    def wait_for_screen(self, name):
        harness.wait_for(lambda: self.screen() == name, f"the screen {name!r}")

    def press(self, *keys):
        self.display.xdotool("key", *keys)

    def type(self, text):
        self.display.xdotool("type", "--", text)

    def point(self, x, y):
        scale = self.size[0] / CANVAS[0]
        self.display.xdotool("mousemove", round(x * scale), round(y * scale))

    def click(self, x, y):
        scale = self.size[0] / CANVAS[0]
        self.display.xdotool("mousemove", round(x * scale), round(y * scale), "click", 1)

    def wait(self):
        """Returns the exit status."""
        return self.process.wait(harness.PATIENCE)

    def quit(self):
        """SDL takes this signal as it does the closing of the window."""
        self.process.send_signal(signal.SIGTERM)
        return self.wait()

    def close(self):
        with self.process, self._errors:
            self.process.kill()


class TestCase(harness.TestCase):
    """Each test has a display and a home of its own."""

    def setUp(self):
        self.display = Display()
        self.addCleanup(self.display.close)
        self.home = self.folder()

    def write_settings(self, text):
        folder = self.home / "config/ratsnake"
        folder.mkdir(parents=True, exist_ok=True)
        (folder / "settings.ini").write_text(text)

    def start_game(self, *arguments, home=None, **options):
        """One that still runs at the end must quit with status 0."""
        game = Game(self.display, home or self.home, *arguments, **options)
        self.addCleanup(game.close)
        self.addCleanup(self._quit_cleanly, game)
        return game

    def game(self, *arguments, **options):
        """A game whose window is up, small, and has the focus."""
        return self.start_game(*arguments, **options).find_window().resize(SMALL)

    def _quit_cleanly(self, game):
        if game.process.returncode is None:
            self.assertEqual(game.quit(), 0, game.errors)
        self.assertNotIn("Sanitizer", game.errors)
