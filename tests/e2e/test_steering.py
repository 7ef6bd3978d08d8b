"""The real window, steered through X, turns the snake on a real server."""

import signal

import desktop
import harness


def angle_between(a, b):
    return abs((a - b + 180) % 360 - 180)


class Steering(desktop.TestCase):
    def setUp(self):
        super().setUp()
        self.host = self.server(settings=harness.OPEN_FIELD)
        self.player = self.game(self.host.invite, "--name", "Ada")
        self.assertEqual(self.host.wait_for_players(1)[0]["name"], "Ada")
        self.player.wait_for_screen("Match")
        self.wait_until_keys_steer()

    def wait_until_keys_steer(self):
        """A tap before the game knows of its snake steers nothing. One key might only repeat where
        the snake was heading."""
        def obeys(key, degrees):
            self.player.press(key)
            return angle_between(self.angle(), degrees) <= 0.5
        harness.wait_for(lambda: obeys("Left", 180), "a first turn")
        harness.wait_for(lambda: obeys("Down", -90), "a second turn")

    def angle(self):
        return self.host.get("/v1/players")[0]["angle"]

    def assert_settles_at(self, degrees, tolerance=0.5):
        harness.wait_for(lambda: angle_between(self.angle(), degrees) <= tolerance,
                         f"the snake to head at {degrees}")
        self.host.wait_for_ticks(10)
        self.assertLessEqual(angle_between(self.angle(), degrees), tolerance)

    def test_keys_and_clicks_turn_the_servers_snake(self):
        for key, degrees in (("Up", 90), ("a", 180), ("Down", -90), ("d", 0)):
            self.player.press(key)
            self.assert_settles_at(degrees)
        self.display.xdotool("keydown", "Up", "keydown", "Left")
        self.assert_settles_at(135)

        # The game times keys by its frames, which may be long here, so it gets both in one.
        self.player.process.send_signal(signal.SIGSTOP)
        self.addCleanup(self.player.process.send_signal, signal.SIGCONT)
        self.display.xdotool("keyup", "Up", "keyup", "Left")
        self.player.process.send_signal(signal.SIGCONT)
        self.assert_settles_at(135)

        # A stall in a long turn would carry the snake aside, and change the bearing of the place.
        self.player.press("Right")
        self.assert_settles_at(0)
        self.player.click(640 + 300, 400 + 300)
        self.assert_settles_at(-45, tolerance=6)
        self.player.point(640 - 300, 400 - 300)
        self.assert_settles_at(135, tolerance=2)
        self.player.press("Right")
        self.assert_settles_at(0)

    def test_losing_the_focus_ends_a_held_turn(self):
        self.player.press("Right")
        self.assert_settles_at(0)
        self.display.xdotool("keydown", "q")
        harness.wait_for(lambda: angle_between(self.angle(), 0) > 20, "the turn to begin")
        self.game(home=self.folder())

        def goes_straight():
            before = self.angle()
            self.host.wait_for_ticks(20)
            return self.angle() == before
        harness.wait_for(goes_straight, "the turn to end")
