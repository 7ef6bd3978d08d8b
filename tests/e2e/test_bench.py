"""The benchmark runs and reports. Nothing here judges its timings."""

import math
import os
import subprocess
import unittest
from pathlib import Path

PROGRAMS = Path(os.environ["TEST_BIN_DIR"])


class Bench(unittest.TestCase):
    def bench(self, *flags):
        return subprocess.run(
            [PROGRAMS.parent / "tools/bench/ratsnake-bench", "--programs", PROGRAMS, *flags],
            capture_output=True, text=True, timeout=200)

    def test_a_soak_verifies_the_replays_that_it_made(self):
        done = self.bench("--soak", "2")
        self.assertEqual(done.returncode, 0, done.stderr)
        self.assertRegex(done.stdout, r"\n0 errors; [1-9]\d* replays, all verified")
        megabytes = float(done.stdout.splitlines()[1].split()[-1])
        self.assertTrue(math.isfinite(megabytes) and megabytes > 1)

    def test_an_unknown_load_is_refused_with_the_choices(self):
        done = self.bench("--only", "crowd")
        self.assertEqual(done.returncode, 2)
        self.assertIn("one-view", done.stderr)
