"""ratsnake-sim netsim, over a spread of seeds and links. The full table is in docs/netcode.md."""

import json
import math
import re
import shlex
import unittest

import harness

CROWD = ("--set rules.arena_width=700 --set rules.arena_height=600 --set rules.mouse_quota=1 "
         "--set rules.shield_seconds=0.5 --set rules.respawn_seconds=0.5")
PAGE = (harness.ROOT / "docs/netcode.md").read_text(encoding="utf-8")


def claimed_share(row):
    """The share of bites confirmed, from the manual's row that starts so."""
    return float(re.search(rf"^\| {row} \| ([\d.]+)% of", PAGE, re.MULTILINE)[1]) / 100


def chance(share, samples):
    """Two standard errors, by which a shorter run than the manual's may miss its figure."""
    return 2 * math.sqrt(share * (1 - share) / samples)


def netsim(arguments):
    """The longest match needs some 15 s of a core, which other tests share."""
    return harness.run("ratsnake-sim", "netsim", *shlex.split(arguments), patience=240)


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

    def assert_as_claimed(self, figures, row):
        claim = claimed_share(row)
        self.assert_share(figures, "bites_confirmed", "bites_shown",
                          at_least=claim - chance(claim, figures["bites_shown"]))


@unittest.skipIf(harness.SANITIZED, "the figures are the same in every build")
class Pens(NetsimTest):
    def test_pens_are_confirmed_and_cost_little_traffic(self):
        match = "--seconds 200 --rtt 100 --jitter 10 --loss 2 --set rules.round_seconds=200"
        figures = self.measure(match)
        self.assert_share(figures, "pens_confirmed", "pens_shown", at_least=0.95)
        self.assert_share(figures, "pens_shown", "pens_total", at_least=0.95)
        self.assert_share(figures, "bites_confirmed", "bites_shown", at_least=0.98)
        self.assert_share(figures, "bites_foreseen", "bites_total", at_least=0.95)
        self.assertLess(figures["down_bytes_per_client_second"], 1.1 * 4400)


@unittest.skipIf(harness.SANITIZED, "the figures are the same in every build")
class Feel(NetsimTest):
    """The manual's table is of edition 1, so that it can be set beside earlier releases."""

    def measure(self, arguments):
        return super().measure(arguments + " --set rules.edition=1")

    def test_the_manuals_own_command_gives_the_headline_figures(self):
        figures = self.measure("--seeds 3 --rtt 100 --jitter 10 --loss 2")
        claim = max(claimed_share("100 ms, 10 ms, 2%") - 0.0005, 0.98)
        self.assert_share(figures, "bites_confirmed", "bites_shown", at_least=claim)
        self.assert_share(figures, "bites_shown", "bites_total", at_least=0.99)
        self.assert_share(figures, "bites_foreseen", "bites_total", at_least=0.99)
        self.assertEqual((figures["correction_p99"], figures["stale_p99_ms"]), (0, 0))
        self.assertLess(figures["down_bytes_per_client_second"], 1.05 * 4290)  # 4,290 in 1.0
        self.assertLess(figures["up_bytes_per_client_second"], 1700)

    def test_a_better_and_a_worse_link_reach_their_rows_of_the_table(self):
        for row, link, correction in [("20 ms, 0, 0%", "--rtt 20", 0),
                                      ("200 ms, 30 ms, 5%", "--rtt 200 --jitter 30 --loss 5", 1)]:
            with self.subTest(link):
                figures = self.measure(f"--seeds 3 --seconds 20 {link}")
                self.assert_as_claimed(figures, row)
                self.assert_share(figures, "bites_shown", "bites_total", at_least=0.97)
                self.assertLessEqual(figures["correction_p99"], correction)
                self.assertEqual(figures["stale_p99_ms"], 0)

    def test_a_browsers_links_confirm_bites_and_are_fresh_soon_after_an_outage(self):
        for link, goal in ("webrtc", 0.97), ("websocket", 0.9):
            with self.subTest(link):
                network = f"--link {link} --rtt 100 --jitter 10 --loss 2"
                figures = self.measure(f"--seeds 2 --seconds 20 {network}")
                self.assert_share(figures, "bites_confirmed", "bites_shown", at_least=goal)
                figures = self.measure(f"--seeds 2 --seconds 8 --outage 2 {network}")
                self.assertTrue(0 < figures["outage_recovery_ms"] <= 1500, figures)
                self.assertEqual(figures["reconnects"], 0)

    def test_a_crowd_is_seen_truly_unless_all_is_interpolated(self):
        match = f"--seed 2 --rtt 100 --jitter 10 --loss 2 {CROWD}"
        figures = self.measure(match + " --seconds 105")
        self.assertGreaterEqual(figures["rival_crashes_total"], 200)
        for key, goal in ("rival_crashes_unseen", 0.05), ("phantom_crashes", 0.1):
            self.assert_share(figures, key, "rival_crashes_total", at_most=goal)
        self.assert_share(figures, "crashes_unseen", "crashes_total", at_most=0.05)
        self.assert_share(figures, "bites_taken_back", "bites_shown", at_most=0.15)
        plain = self.measure(match + " --seconds 15 --plain")
        self.assert_share(plain, "rival_crashes_unseen", "rival_crashes_total", at_least=0.25)
        self.assert_share(plain, "bites_foreseen", "bites_total", at_most=0.8)
        self.assert_share(plain, "crashes_unseen", "crashes_total", at_least=0.1)
        self.assert_share(plain, "bites_confirmed", "bites_shown", at_most=0.5)

    def test_bites_across_a_seam_are_confirmed_like_the_others(self):
        figures = self.measure("--seed 3 --seeds 3 --clients 8 --seconds 50 --rtt 100 --jitter 10 "
                               "--loss 2 --set rules.mode=waves")
        self.assert_share(figures, "seam_bites_confirmed", "seam_bites_shown", at_least=0.95)
        self.assert_share(figures, "bites_confirmed", "bites_shown", at_least=0.97)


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

    def test_a_client_that_only_waits_to_respawn_has_converged(self):
        self.measure("--clients 1 --seconds 6 --rtt 60 --set rules.hunger_seconds=1 "
                     "--set rules.respawn_seconds=60")

    def test_a_head_is_predicted_truly_across_a_quick_respawn(self):
        for rtt, respawn in (60, 0), (200, 0.1):
            with self.subTest(rtt=rtt, respawn=respawn):
                figures = self.measure(
                    f"--seeds 2 --clients 1 --seconds 6 --rtt {rtt} --set rules.hunger_seconds=1 "
                    f"--set rules.respawn_seconds={respawn} --set rules.start_length=3000")
                self.assertLess(figures["correction_p99"], 0.5)

    def test_slow_frames_do_not_make_inputs_late(self):
        for fps in 10, 12, 15:
            with self.subTest(fps):
                figures = self.measure(f"--clients 4 --seconds 90 --fps {fps}")
                self.assertEqual(figures["correction_p99"], 0)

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
