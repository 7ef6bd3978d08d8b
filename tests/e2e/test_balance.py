"""`ratsnake-sim balance` as a person and a script meet it."""

import json
import os
import pty
import subprocess
import unittest

from harness import PATIENCE, program, run

QUICK = ("balance", "--only", "catch_rates", "--effort", "5")
SPOILED = ("--set", "rules.tier_max=1")


def balance(*arguments):
    return run("ratsnake-sim", *QUICK, *arguments)


class BalanceTest(unittest.TestCase):
    def test_json_lists_both_hunters_at_the_promised_lengths(self):
        done = balance("--json", "--seed", 2**64 - 1)
        self.assertEqual((done.returncode, done.stderr), (0, ""))
        report = json.loads(done.stdout)
        self.assertEqual(report["seed"], 2**64 - 1)
        rates = {(row["bot"], row["length"]): row["rate"] for row in report["catch_rates"]}
        for bot in ("chaser", "trapper"):
            for length in (120, 720, 1400):
                self.assertTrue(0 <= rates[bot, length] <= 1)
        measure = report["measures"]["trapper_catches_1400"]
        self.assertEqual(measure, {"value": rates["trapper", 1400], "samples": 20,
                                   "goal": {"at_least": 0.7}, "met": True})

    def test_the_seed_decides_the_figures(self):
        def rates(seed):
            return json.loads(balance("--json", "--seed", seed).stdout)["catch_rates"]
        self.assertEqual(rates(7), rates(7))
        self.assertNotEqual(rates(7), rates(8))

    def test_a_missed_goal_is_marked_and_fails_only_a_check(self):
        done = balance(*SPOILED)
        self.assertEqual(done.returncode, 0)
        self.assertRegex(done.stdout, r"chaser's catches at length 1,400 .* at most 10% +MISSED")
        self.assertEqual(balance(*SPOILED, "--check").returncode, 1)

    def test_bad_usage_names_its_cause(self):
        for arguments, cause in (
            (("--only", "round"), "rounds"),
            (("--effort", "0"), "--effort"),
            (("--set", "snake_speed=100"), "rules.KEY=VALUE"),
            (("--set", "rules.snake_sped=100"), "snake_speed"),
            (("--set", "rules.snake_speed=fast"), "fast"),
            (("--set", "rules.seats=4"), "seats"),
            (("--set", "rules.mouse_speed_min=100"), "mouse_speed_max"),
        ):
            with self.subTest(arguments):
                done = balance(*arguments)
                self.assertEqual((done.returncode, done.stdout), (2, ""))
                self.assertIn(cause, done.stderr)

    def test_a_terminal_is_shown_progress(self):
        screen, terminal = pty.openpty()
        self.addCleanup(os.close, screen)
        self.addCleanup(os.close, terminal)
        subprocess.run([program("ratsnake-sim"), *QUICK], stdout=subprocess.DEVNULL,
                       stderr=terminal, timeout=PATIENCE, check=True)
        os.set_blocking(screen, False)
        self.assertIn(b"catch_rates: 0%", os.read(screen, 4096))
