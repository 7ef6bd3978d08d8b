"""ratsnake-sim tournament, with built-in bots and with programs."""

import json
import os
import pty
import re
import shutil
import signal
import statistics
import subprocess

import bots
import harness
import sim_tool

BUILT_IN = {"ace": "ace", "idle": "circler", "fair": "trapper:50"}


def flags(entrants, seeds, seconds):
    return ["tournament", "--seeds", seeds, "--set", f"rules.round_seconds={seconds}",
            *(f"--bot={name}={command}" for name, command in entrants.items())]


class Case(sim_tool.TestCase):
    def hold(self, entrants, *more, seeds="1..1", seconds=5):
        """Returns the rows by name, best first, and keeps what went to standard error."""
        done = self.sim(*flags(entrants, seeds, seconds), "--json", *more)
        self.errors = done.stderr
        return {row["name"]: row for row in json.loads(done.stdout)["standings"]}

    def start(self, *arguments, **streams):
        process = subprocess.Popen([harness.program("ratsnake-sim"), *map(str, arguments)],
                                   stdout=subprocess.PIPE, text=True, **streams)
        self.addCleanup(self.end_process, process)
        return process


class Standings(Case):
    def test_they_are_those_of_the_replays_whose_seats_rotate(self):
        rows = self.hold(BUILT_IN, "--record-dir", self.here / "new", seeds="4..6", seconds=12)
        self.assertEqual(self.errors, "")
        replays = [self.here / f"new/seed-{seed}.rsr" for seed in (4, 5, 6)]
        self.sim("verify", *replays)
        finals = [json.loads(self.sim("trace", replay).stdout.splitlines()[-1])["snakes"]
                  for replay in replays]
        for seat in range(3):
            self.assertCountEqual([final[seat]["name"] for final in finals], BUILT_IN)
        self.assertEqual([len(final) for final in finals], [3, 3, 3])

        matches = [{snake["name"]: snake["score"] for snake in final} for final in finals]
        for name, row in rows.items():
            scores = [match[name] for match in matches]
            mean, margin = statistics.mean(scores), 4.30265 * statistics.stdev(scores) / 3 ** 0.5
            self.assertAlmostEqual(row["mean_score"], mean, delta=0.01)
            self.assertAlmostEqual(row["confidence_interval"][0], max(mean - margin, 0), delta=0.01)
            self.assertAlmostEqual(row["confidence_interval"][1], mean + margin, delta=0.01)
            self.assertEqual(row["wins"], sum(
                all(match[name] > match[other] for other in match if other != name)
                for match in matches))
        means = [row["mean_score"] for row in rows.values()]
        self.assertEqual(means, sorted(means, reverse=True))
        self.assertGreater(means[0], means[-1])

    def test_cores_and_the_range_change_no_match(self):
        winding = bots.script(bots.on_each_view(f"n=$((n + 7)); {bots.answer('$n')}"))
        entrants = {"winding": winding, "fair": "trapper:50"}
        alone, together = (self.hold(entrants, "--jobs", jobs, "--record-dir", self.here / jobs,
                                     seeds="1..4") for jobs in "14")
        self.assertEqual(alone, together)
        self.assertEqual(alone["winding"]["faults"], 0)
        single = self.hold(entrants, "--record-dir", self.here, seeds="3..3")
        self.assertIsNone(single["fair"]["confidence_interval"])
        self.sim("diff", self.here / "4/seed-3.rsr", self.here / "seed-3.rsr")

    def test_a_shared_first_place_is_no_win(self):
        rows = self.hold({"a": "circler", "b": "circler"}, seconds=1)
        self.assertEqual([(row["mean_score"], row["wins"]) for row in rows.values()], [(0, 0)] * 2)

    def test_a_mode_with_no_clock_ends_after_round_seconds(self):
        for mode in "survival", "waves":
            done = self.sim(*flags({"a": "ace", "b": "ace"}, "1..2", 2), "--json",
                            "--set", f"rules.mode={mode}")
            self.assertEqual(json.loads(done.stdout)["ticks"], 240)

    def test_both_starters_catch_mice(self):
        rows = self.hold({**bots.STARTERS, "idle": "circler"}, seconds=30)
        for name in bots.STARTERS:
            self.assertEqual(rows[name]["faults"], 0, self.errors)
            self.assertGreaterEqual(rows[name]["mean_meals"], 5, rows)

    def test_a_terminal_sees_progress_and_an_interruption_leaves_the_standings_so_far(self):
        ours, theirs = pty.openpty()
        self.addCleanup(os.close, ours)
        process = self.start(*flags(BUILT_IN, "1..1000000", 1), "--jobs", 1, stderr=theirs)
        os.close(theirs)
        self.assertRegex(os.read(ours, 200).decode(), r"tournament: \d+ of 1000000 matches")
        process.send_signal(signal.SIGINT)
        self.assertRegex(process.communicate(timeout=harness.PATIENCE)[0],
                         r"^\d+ match(es)? of hunt\nbot +mean score")
        self.assertEqual(process.returncode, -signal.SIGINT)


class Manual(Case):
    def block(self, language, start):
        return re.search(rf"```{language}\n({start}.*?)```", bots.MANUAL, re.S)[1]

    def test_its_first_tournament_runs_as_written(self):
        shutil.copy(harness.ROOT / "examples/bots/starter.py", self.here / "bot.py")
        recipe = self.block("sh", "ratsnake-sim").replace("seconds=60", "seconds=1")
        printed = subprocess.check_output(
            ["sh", "-ec", recipe], cwd=self.here, text=True, timeout=harness.PATIENCE,
            env={**os.environ, "PATH": f"{harness.BIN_DIR}:{os.environ['PATH']}"}).splitlines()
        self.assertEqual(printed[:2], self.block("", "4 matches").splitlines()[:2])
        self.assertEqual([row.split()[-1] for row in printed[2:]], ["0"] * 3)
        self.sim("verify", self.here / "replays/seed-1.rsr")

    def test_its_smallest_bot_catches_mice(self):
        bot = self.write(self.block("python", "import"), "bot.py")
        row = self.hold({"small": f"python3 -E {bot}"}, seconds=15)["small"]
        self.assertEqual(row["faults"], 0, self.errors)
        self.assertGreaterEqual(row["mean_meals"], 2)

    def test_it_names_every_key_of_the_lines_and_the_standings(self):
        log = self.here / "lines"
        rows = self.hold({"a": bots.logging(log), "b": "no-such-program"},
                         "--set", "rules.mode=waves", "--set", "rules.weasel_first_wave=1",
                         "--set", "rules.weasel_seconds=1")
        lines = [{**line, "rules": None} for line in bots.lines_in(log)]
        keys = set(re.findall(r'"(\w+)":', json.dumps([*lines, *rows.values()])))
        self.assertLessEqual({"night", "run_speed", "solid", "first_fault"}, keys)
        self.assertEqual([key for key in keys if f"`{key}`" not in bots.MANUAL], [])


class BadInput(Case):
    def test_each_fault_is_named_and_counted_and_the_others_play_on(self):
        entrants = {name: command for name, (command, _) in bots.FAULTY.items()}
        rows = self.hold({**entrants, "good": bots.steady(), "ace": "ace"}, seeds="8..9", seconds=8)
        for name, (_, cause) in bots.FAULTY.items():
            self.assertEqual((rows[name]["faults"], rows[name]["first_fault"]["seed"]), (2, 8))
            self.assertIn(cause, rows[name]["first_fault"]["cause"])
            self.assertIn(f"bot {name} {cause}", self.errors)
        self.assertIn("my own words", self.errors)
        self.assertEqual((rows["good"]["faults"], rows["ace"]["faults"]), (0, 0))
        self.assertGreater(rows["ace"]["mean_score"], 0)

    def test_a_bot_that_hangs_or_never_reads_runs_out_of_time(self):
        rows = self.hold({"mute": "sleep 600", "deaf": """yes '{"target": 0}'""",
                          "tires": bots.script(f"{bots.answer(0)}; sleep 600")},
                         "--bot-timeout", 0.3, seconds=30)
        causes = {name: row["first_fault"]["cause"] for name, row in rows.items()}
        self.assertRegex(causes["mute"], "no answer in 1.5 s.*flush")
        self.assertRegex(causes["tires"], "no answer in 0.3 s$")
        self.assertRegex(causes["deaf"], "flooded .* left its input unread")

    def test_a_command_gets_no_shell(self):
        made = self.here / "made"
        self.hold({"a": f"true; touch {made}", "b": f"true $(touch {made}) >{made}"})
        self.assertFalse(made.exists())

    def test_nothing_that_a_bot_started_outlives_its_match(self):
        log = self.here / "ids"
        rows = self.hold({"quits": bots.family(log, "exit"),
                          "stays": bots.family(log, f"{bots.on_each_view(bots.answer(0))}; wait")})
        self.assertEqual((rows["quits"]["faults"], rows["stays"]["faults"]), (1, 0))
        self.assertEqual(len(bots.family_in(log)), 6)
        self.assertEqual(bots.living(bots.family_in(log)), [])

    def test_nor_does_it_outlive_a_signal(self):
        for number in signal.SIGINT, signal.SIGTERM, signal.SIGKILL:
            log = self.here / number.name
            process = self.start(*flags({"a": bots.family(log)}, "1..2", 5), "--jobs", 2,
                                 "--bot-timeout", 600, start_new_session=True)
            harness.wait_for(lambda: len(bots.family_in(log)) == 6, "both bots")
            self.assertEqual(len(bots.living(bots.family_in(log))), 6)
            os.killpg(process.pid, number)
            self.assertEqual(process.wait(harness.PATIENCE), -number)
            if number == signal.SIGKILL:
                harness.wait_for(lambda: not bots.living(bots.family_in(log)), "their end")
            self.assertEqual(bots.living(bots.family_in(log)), [])

    def test_bad_usage_exits_2_with_the_reason(self):
        for arguments, reason in [
                ([], "name who plays"), (["--bot", "ace"], "NAME=COMMAND"),
                (["--bot", "a="], "empty"), (["--bot", "a=b 'c"], "never closed"),
                (["--bot", "a=ace:200"], "skill"), (["--bot", "a=python3", "bot.py"], "in quotes"),
                (["--bot", "a=ace", "--bot", "A=ace"], "two bots are called"),
                (["--bot", "a=ace", "--seeds", "5..1"], "--seeds"),
                (["--bot", "a=ace", "--set", "rules.bots=4"], "only those named"),
                (["--bot", "a=ace", "--set", "rules.sets=4"], "did you mean"),
                (["--bot", "a=ace", "--bot", "b=ace", "--set", "rules.seats=1"], "seat only 1"),
                (["--bot", "a=ace", "--record-dir", self.write("") / "x"], "test.ini")]:
            self.assertIn(reason, self.sim("tournament", *arguments, status=2).stderr)

    def test_a_misspelt_built_in_bot_gets_the_right_name(self):
        rows = self.hold({"a": "traper", "b": "chasr:50"}, seconds=1)
        self.assertIn("did you mean trapper?", rows["a"]["first_fault"]["cause"])
        self.assertIn("did you mean chaser?", rows["b"]["first_fault"]["cause"])

    def test_the_folder_of_replays_is_as_open_as_any_other(self):
        self.addCleanup(os.umask, os.umask(0o022))
        self.sim(*flags(BUILT_IN, "1..1", 1), "--record-dir", self.here / "a/b")
        self.assertEqual([(self.here / name).stat().st_mode & 0o777 for name in ("a", "a/b")],
                         [0o755] * 2)

    def test_a_replay_that_cannot_be_written_exits_1(self):
        (self.here / "seed-1.rsr").symlink_to("/dev/full")
        done = self.sim(*flags(BUILT_IN, "1..1", 1), "--record-dir", self.here, status=1)
        self.assertIn("seed-1.rsr: No space left", done.stderr)
