"""Whole programs on the library: one of release 1.0, and the examples."""

import re
import unittest

from commands import PROGRAMS, ROOT, run

EXPECTED = ROOT / "tests/library/release_1_0/expected.txt"


class ProgramsTest(unittest.TestCase):
    def test_a_program_compiled_with_the_header_of_1_0_prints_what_it_did(self):
        self.assertEqual(run(PROGRAMS / "library_old_binary"), EXPECTED.read_text())

    def test_a_program_written_for_1_0_prints_the_same_when_compiled_again(self):
        self.assertEqual(run(PROGRAMS / "library_old_source"), EXPECTED.read_text())

    def test_the_chaser_catches_mice(self):
        printed = run(PROGRAMS / "library_example")
        self.assertGreater(int(re.fullmatch(r"score (\d+), hash [0-9a-f]{16}\n", printed)[1]), 50)

    def test_looking_ahead_outscores_the_built_in_bot(self):
        printed = run(PROGRAMS / "library_lookahead")
        ours, theirs = map(int, re.findall(r"(\d+) points", printed))
        self.assertGreater(ours, theirs)
        self.assertGreater(theirs, 0)
