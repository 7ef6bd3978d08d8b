"""Replays of format 1, as first released. They are never made again.

Each has a .json beside it with a few ticks of its stream. If verify fails here, the simulation now
plays the same commands differently: put that change behind a rule.
"""

import json

import harness
import sim_tool

FORMATS = harness.ROOT / "tests/formats"
OTHER_RULES = FORMATS / "replay-1-other-rules.rsr"


class StoredReplayTest(sim_tool.TestCase):
    def assert_shows_its_match(self, replay, traced):
        ticks = self.ticks(traced)
        stored = json.loads(replay.with_suffix(".json").read_text(encoding="utf-8"))
        self.assertEqual(len(ticks), stored[-1]["tick"] + 1)
        for tick in stored:
            self.assert_holds(ticks[tick["tick"]], tick)

    def test_stored_replays_still_verify_and_show_their_matches(self):
        for name in "hunt", "waves", "edition-2":
            replay = FORMATS / f"replay-1-{name}.rsr"
            with self.subTest(name):
                self.assertIn("ok: 1200 ticks", self.sim("verify", replay).stdout)
                self.assert_shows_its_match(replay, self.sim("trace", replay, "--stream"))

    # This one claims revision 0, and has a flipped bit that running it again would find.
    def test_replay_of_other_rules_passes_only_a_check_of_its_integrity(self):
        self.assertRegex(self.sim("verify", OTHER_RULES, status=1).stdout,
                         "FAILED.*no hash was compared.* rules revision 0.*--integrity-only")
        self.assertRegex(self.sim("verify", "--integrity-only", OTHER_RULES).stdout,
                         "ok.*no hash was compared")
        cut = self.write(OTHER_RULES.read_bytes()[:-1], "cut.rsr")
        self.sim("verify", "--integrity-only", cut, status=1)

    def test_replay_of_other_rules_traces_its_stream_and_says_so(self):
        traced = self.sim("trace", OTHER_RULES)
        self.assertIn("rules revision 0", traced.stderr)
        self.assert_shows_its_match(OTHER_RULES, traced)
