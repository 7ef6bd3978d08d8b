"""ratsnake-sim netsim, over a spread of seeds and links. The full table is in docs/netcode.md."""

import json
import shlex
import unittest

import harness

CROWD = ("--set rules.arena_width=700 --set rules.arena_height=600 --set rules.mouse_quota=1 "
         "--set rules.shield_seconds=0.5 --set rules.respawn_seconds=0.5")


def netsim(arguments):
    return harness.run("ratsnake-sim", "netsim", *shlex.split(arguments))


class NetsimTest(unittest.TestCase):
    def measure(self, arguments):
        result = netsim(arguments + " --json")
        self.assertEqual(result.returncode, 0, result.stderr)
        figures = json.loads(result.stdout)
        self.assertEqual((figures["views_mismatched"], figures["decode_errors"]), (0, 0))
        return figures

    def assert_share(self, figures, part, whole, at_least=0, at_most=float("inf")):
        self.assertGreater(figures[whole], 20, figures)
        self.assertTrue(at_least <= figures[part] / figures[whole] <= at_most, (part, figures))


@unittest.skipIf(harness.SANITIZED, "the figures are the same in every build")
class Feel(NetsimTest):
    def test_each_link_reaches_its_row_of_the_table(self):
        for link, confirmed, correction in [("--rtt 20", 0.98, 0),
                                            ("--rtt 100 --jitter 10 --loss 2", 0.90, 2),
                                            ("--rtt 200 --jitter 30 --loss 5", 0.75, 6)]:
            with self.subTest(link):
                figures = self.measure(f"--seed 1 --seconds 60 {link}")
                self.assert_share(figures, "bites_confirmed", "bites_shown", at_least=confirmed)
                self.assert_share(figures, "bites_shown", "bites_total", at_least=0.85)
                self.assertLessEqual(figures["correction_p99"], correction)
                self.assertLessEqual(figures["stale_p99_ms"], 100)
                if "100" in link:
                    self.assertLess(figures["down_bytes_per_client_second"], 5000)

    def test_a_crowd_is_seen_truly_unless_all_is_interpolated(self):
        match = f"--seed 2 --seconds 50 --rtt 100 --jitter 10 --loss 2 {CROWD}"
        figures = self.measure(match)
        self.assert_share(figures, "crashes_unseen", "crashes_total", at_most=0.05)
        self.assert_share(figures, "bites_taken_back", "bites_shown", at_most=0.15)
        plain = self.measure(match + " --plain")
        self.assert_share(plain, "crashes_unseen", "crashes_total", at_least=0.1)
        self.assert_share(plain, "bites_confirmed", "bites_shown", at_most=0.5)

    def test_bites_across_a_seam_are_confirmed_like_the_others(self):
        figures = self.measure("--seed 3 --seeds 3 --clients 8 --seconds 50 --rtt 100 --jitter 10 "
                               "--loss 2 --set rules.mode=waves")
        self.assert_share(figures, "seam_bites_confirmed", "seam_bites_shown", at_least=0.9)
        self.assert_share(figures, "bites_confirmed", "bites_shown", at_least=0.9)


class Correctness(NetsimTest):
    def test_every_client_converges_whatever_the_network_did(self):
        for seed, link in enumerate([
                "--rtt 0",
                "--rtt 400 --jitter 80 --loss 20",
                "--rtt 150 --jitter 20 --loss 10 --burst 8 --fps 30",
                "--rtt 60 --stall 700 --drift 5000 --fps 144",
                "--rtt 400 --loss 20 --near-wrap --set rules.mode=waves",
                "--rtt 250 --jitter 50 --loss 5 --near-wrap --set rules.round_seconds=10",
                "--rtt 100 --loss 5 --set rules.mode=survival --set rules.difficulty=frenzy",
                "--rtt 100 --loss 5 --set rules.start_length=3000"], start=10):
            with self.subTest(link):
                figures = self.measure(f"--seed {seed} --clients 4 --seconds 25 {link}")
                self.assertGreater(figures["bites_confirmed"], figures["bites_shown"] / 2)
                self.assertEqual(figures["reconnects"], 0)

    def test_only_a_long_outage_or_another_port_costs_a_reconnect(self):
        for trouble, reconnects in [("--outage 2", 0), ("--outage 8", 4), ("--change-ports", 4),
                                    ("--outage 5 --near-wrap", 4)]:
            with self.subTest(trouble):
                figures = self.measure(f"--clients 4 --seconds 10 --jitter 10 --loss 2 {trouble}")
                self.assertEqual(figures["reconnects"], reconnects)

    def test_a_seed_repeats_exactly(self):
        match = "--clients 4 --seconds 10 --jitter 30 --loss 10 --seed"
        self.assertEqual(self.measure(f"{match} 5"), self.measure(f"{match} 5"))
        self.assertNotEqual(self.measure(f"{match} 5"), self.measure(f"{match} 6"))

    def test_a_failure_prints_the_command_that_repeats_it(self):
        failure = netsim("--clients 1 --seconds 60 --outage 50 --seed 7")
        self.assertEqual(failure.returncode, 1)
        self.assertIn("did not converge", failure.stderr)
        again = netsim(failure.stderr.partition("Repeat it with: ratsnake-sim netsim")[2])
        self.assertEqual((again.returncode, again.stdout), (1, failure.stdout))

    def test_a_bad_flag_is_named(self):
        for arguments, cause in [("--loss 101", "--loss"), ("--rtt fast", "--rtt"),
                                 ("--clients 0", "--clients"), ("--set seats=2", "rules.KEY"),
                                 ("--set rules.snake_sped=1", "snake_speed")]:
            with self.subTest(arguments):
                result = netsim(arguments)
                self.assertEqual(result.returncode, 2)
                self.assertIn(cause, result.stderr)
