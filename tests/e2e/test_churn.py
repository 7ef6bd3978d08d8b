"""ratsnake-sim netsim --churn: the whole system from one seed. See docs/netsim.md."""

import unittest

import harness


def churn(*arguments):
    return harness.run("ratsnake-sim", "netsim", "--churn", *arguments)


class Churn(unittest.TestCase):
    def count(self, *arguments):
        result = churn(*arguments)
        self.assertEqual(result.returncode, 0, result.stderr)
        rows = (line.rsplit(maxsplit=1) for line in result.stdout.splitlines())
        return {effect: int(count) for effect, count in rows}

    def test_nothing_is_lost_or_doubled_and_every_action_takes_effect(self):
        counts = self.count("--seeds", 120, "--clients", 6, "--seconds", 15)
        self.assertIn("Moved by a merge", counts)
        self.assertEqual([effect for effect, count in counts.items() if count == 0], [])

    def test_a_seed_repeats_exactly(self):
        match = ("--clients", 8, "--seconds", 20, "--seed")
        self.assertEqual(self.count(*match, 5), self.count(*match, 5))
        self.assertNotEqual(self.count(*match, 5), self.count(*match, 6))

    def test_a_flag_for_what_the_seed_decides_is_refused(self):
        for words in ("--churn", "--loss", 5), ("--loss", 5, "--churn=on"):
            result = harness.run("ratsnake-sim", "netsim", *words)
            self.assertEqual(result.returncode, 2)
            self.assertIn("--loss does not go with --churn", result.stderr)
