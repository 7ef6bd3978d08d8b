"""Each of lockstep's checks finds the bugs that it is for, in the scenario of the tutorial."""

import os

import harness
import sim_tool

CONTEST = harness.ROOT / "examples/scenarios/contest.ini"
CAUGHT_BY = {
    "looking_draws_a_number": "second",
    "worlds_share_a_variable": "second",
    "save_lacks_a_timer": "reloaded",
    "first_head_in_the_grid_eats": "reordered",
    "lower_seat_wins_a_tie": "reseated",
    "lower_seat_survives_a_head_on": "reseated",
}


class PlantedBugTest(sim_tool.TestCase):
    def with_bug(self, bug, *arguments, status):
        done = harness.run(os.environ["TEST_SIM_WITH_BUGS"], "lockstep", *arguments,
                           env={"PLANTED_BUG": bug})
        self.assertEqual((done.returncode, done.stderr), (status, ""), done.stdout)
        return done.stdout

    def test_with_no_bug_awake_it_is_the_true_simulation_and_passes(self):
        arguments = CONTEST, "--seeds", "1..2", "--ticks", 110
        true = self.sim("lockstep", *arguments, "--record-dir", self.here).stdout
        self.assertEqual(self.with_bug("", *arguments, status=0), true)
        self.assertRegex(true, r"ok: 2 seeds, and no seat was favoured in \d+ meals and \d+ deaths")
        self.assertEqual(sorted(os.listdir(self.here)), ["contest-seed1.rsr", "contest-seed2.rsr"])
        self.sim("verify", *self.here.iterdir())

    def test_each_bug_is_caught_by_its_own_check_and_leaves_replays_to_compare(self):
        for bug, world in CAUGHT_BY.items():
            with self.subTest(bug):
                folder = self.folder()
                output = self.with_bug(bug, CONTEST, "--record-dir", folder, status=1)
                self.assertEqual(sorted(os.listdir(folder)),
                                 [f"contest-{world}.rsr", "contest.rsr"])
                self.assertEqual("a seat is favoured" in output, world == "reseated")
                tick = output.split("FAILED at tick ")[1].split(":")[0]
                if world != "reloaded":  # the true build cannot load what that bug saves
                    self.assertIn(f"first difference at tick {tick}:",
                                  self.sim("diff", *folder.iterdir(), status=1).stdout)

    def test_a_favoured_seat_is_named_for_every_seed(self):
        output = self.with_bug("lower_seat_wins_a_tie", CONTEST, "--seeds", "1..3", status=1)
        self.assertRegex(output, r"\(seed 3\): FAILED at tick 29: a seat is favoured.*\n"
                                 r"  event eat: snake ada, .* in the first world\n"
                                 r"  event eat: snake bob, .* with the seats reversed\n")
        self.assertIn("FAILED: 3 of 3 seeds", output)

    def test_a_seat_is_found_out_on_a_tick_that_also_draws_random_numbers(self):
        scenario = self.write("[snake.a]\nposition = -15 0\nangle = 90\n[snake.b]\n"
                              "position = 15 0\nangle = 90\n[mouse.pip]\nawareness = 0\n")
        self.assertGreater(len(self.ticks(self.sim("run", scenario, "--trace"))[1]["mice"]), 1)
        self.assertIn("FAILED at tick 1: a seat is favoured",
                      self.with_bug("lower_seat_wins_a_tie", scenario, status=1))

    def test_three_who_close_a_pen_together_are_not_served_by_seat(self):
        self.sim("lockstep", harness.ROOT / "tests/scenarios/pens/"
                 "three_who_circle_one_mouse_do_not_take_it_from_each_other.ini", "--ticks", 200)

    def test_the_manual_shows_what_is_printed(self):
        manual = (harness.ROOT / "docs/lockstep.md").read_text(encoding="utf-8")
        output = self.with_bug("lower_seat_wins_a_tie", CONTEST, status=1)
        self.assertIn("\n".join(output.splitlines()[1:3]), manual)
