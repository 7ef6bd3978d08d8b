"""ratsnake-sim run as CI uses it: many scenarios, seeds, reports and artifacts."""

import json
import os
from xml.etree import ElementTree

import sim_tool

BOTS = "[match]\nticks = 400\n[rules]\nbots = 3\n[snake.ada]\nbot = trapper\n"
PASSES = sim_tool.ARENA + "[snake.ada]\nposition = 0 0\n[expect]\nada.alive = true\n"
FAILS = PASSES + "ada.x@10..60 < 100\nada.score > 5\n"


class SuiteTest(sim_tool.TestCase):
    def lay_out(self, files):
        for name, text in files.items():
            (self.here / name).parent.mkdir(parents=True, exist_ok=True)
            self.write(text, name)

    def report(self, *arguments, status=0):
        return json.loads(self.sim("run", *arguments, "--json", status=status).stdout)

    def test_one_file_prints_what_release_1_printed(self):
        path = self.write(PASSES)
        done = self.sim("run", path)
        self.assertEqual((done.stdout, done.stderr), (
            f"{path}: ok: 60 ticks, 1 expectation, last hash ac67b236cf3cc8f8\n", ""))
        done = self.sim("run", self.write(FAILS), status=1)
        self.assertEqual((done.stdout, done.stderr), ("", (
            f"{path}:15: expected ada.x@10..60 < 100, but found 102 at tick 34\n"
            f"{path}:16: expected ada.score > 5, but found 0 at tick 60\n"
            f"{path}: FAILED: 2 of 3 expectations\n")))

    def test_a_folder_gives_every_scenario_below_it_by_name(self):
        self.lay_out({"s/b.ini": PASSES, "s/a/deep.INI": PASSES, "s/notes.txt": "no",
                      "s/.hidden/c.ini": FAILS, "other.scenario": PASSES})
        (self.here / "s/a/loop").symlink_to(self.here / "s")
        lines = self.sim("run", f"{self.here}/s/", self.here / "other.scenario").stdout.splitlines()
        self.assertEqual([line.split(": ok")[0].removeprefix(f"{self.here}/") for line in lines],
                         ["s/a/deep.INI", "s/b.ini", "other.scenario", "3 passed, 0 failed"])

    def test_no_failure_or_bad_file_stops_the_rest_and_the_worst_decides(self):
        self.lay_out({"a.ini": FAILS, "c.ini": PASSES})
        self.assertIn("1 passed, 1 failed\n", self.sim("run", self.here, status=1).stdout)
        self.write("[snak.ada]", "b.ini")
        done = self.sim("run", self.here, status=2)
        self.assertIn("1 passed, 1 failed, 1 could not be run", done.stdout)
        self.assertIn("b.ini:1: unknown section", done.stderr)

    def test_each_seed_is_the_run_that_it_would_be_alone(self):
        path = self.write(BOTS)
        runs = self.report(path, "--seeds", "4..6")["runs"]
        self.assertEqual([run["seed"] for run in runs], [4, 5, 6])
        for run in runs:
            last = self.ticks(self.sim("run", path, "--seed", run["seed"], "--trace"))[-1]
            self.assertEqual(run["hash"], last["hash"])
            self.assertEqual([(place["name"], place["score"]) for place in run["standings"]],
                             sorted(((snake["name"], snake["score"]) for snake in last["snakes"]),
                                    key=lambda pair: -pair[1]))
        scores = [next(place["score"] for place in run["standings"] if place["name"] == "ada")
                  for run in runs]
        wins = sum([place["name"] for place in run["standings"] if place["rank"] == 1] == ["ada"]
                   for run in runs)
        self.assertGreater(sum(scores), 0)
        self.assertRegex(self.sim("run", path, "--seeds", "4..6").stdout,
                         rf"(?s)\(seed 6\): ok.*\n +{wins} +{sum(scores) / 3:.1f} [ \d.]+ ada\n")
        top = 2 ** 64 - 1
        self.assertEqual(self.report(path, "--seeds", f"{top}..{top}")["runs"][0]["seed"], top)

    def test_survival_is_ranked_by_wins_as_a_tournament_is(self):
        # Bob eats, and then runs into the wall.
        path = self.write(sim_tool.ARENA + "mode = survival\n[snake.bob]\nposition = 850 0\n"
                          "[snake.ada]\nposition = 0 0\n[mouse.pip]\nposition = 900 0\n"
                          "awareness = 0\npause_time = 9\n")
        self.assertRegex(self.sim("run", path, "--seeds", "1..2").stdout,
                         r"name\n +2 +0.0 [ \d.]+ ada\n +0 +[1-9][ \d.]+ bob\n")

    def test_a_snake_with_no_rival_wins_nothing(self):
        self.assertRegex(self.sim("run", self.write(PASSES), "--seeds", "1..2").stdout,
                         r"name\n +0 [ \d.]+ ada\n")

    def test_the_folder_of_a_junit_report_is_made(self):
        junit = self.here / "reports/new/junit.xml"
        self.sim("run", self.write(PASSES), "--junit", junit)
        self.assertEqual(ElementTree.parse(junit).getroot().get("tests"), "1")

    def test_a_case_has_one_failure_that_tells_of_every_fault_and_expectation(self):
        path = self.write(FAILS + "[snake.bob]\nposition = 0 500\n")
        self.sim("run", path, "--bot", "ada=false", "--bot", "bob=true", "--junit",
                 self.here / "out.xml", status=1)
        [failure] = ElementTree.parse(self.here / "out.xml").iter("failure")
        self.assertEqual((failure.get("type"), failure.get("message")),
                         ("bot", "bot ada exited with status 1"))
        self.assertRegex(failure.text, "^bot ada .*\nbot bob .*\n.*:15: .*\n.*:16: .*\n$")

    def test_set_changes_a_rule_as_the_file_would(self):
        for rule, value in ("snake_speed", 90), ("edition", 2), ("mode", "waves"), ("bots", 20):
            with self.subTest(rule):
                plain = "[match]\nticks = 30\n[snake.ada]\n[rules]\n"
                other = "snake_speed = 200\n" if rule == "snake_speed" else ""
                edited = self.report(self.write(f"{plain}{rule} = {value}\n"))
                path = self.write(plain + other)
                changed = self.report(path, "--set", f"rules.{rule}={value}")
                self.assertEqual(changed["runs"][0]["hash"], edited["runs"][0]["hash"])
                self.assertNotEqual(changed["runs"][0]["hash"],
                                    self.report(path)["runs"][0]["hash"])

    def test_reports_are_valid_whatever_the_names_hold(self):
        awkward = os.fsdecode(b"a<&>\"'\x01\n\xff\xef\xbf\xbf]]>.ini")
        self.lay_out({awkward: FAILS, "b.ini": PASSES, "c.ini": "[match]\n<\x02&" + "é" * 40})
        junit = self.folder() / "junit.xml"
        report = self.report(self.here, "--junit", junit, "--artifacts", self.folder(), status=2)
        self.assertEqual([report[key] for key in ("passed", "failed", "errors")], [1, 1, 1])
        self.assertEqual([run["status"] for run in report["runs"]], ["failed", "passed", "error"])
        self.assertEqual(report["runs"][0]["failures"][0], {
            "line": 15, "tick": 34, "expected": "ada.x@10..60 < 100",
            "message": "found 102 at tick 34"})
        suite = ElementTree.parse(junit).find("testsuite")
        self.assertEqual([suite.get(key) for key in ("tests", "failures", "errors")],
                         ["3", "1", "1"])
        failed, passed, broken = suite
        self.assertEqual(failed.get("name"), f"{self.here}/a<&>\"'\ufffd\n\ufffd\ufffd]]>.ini")
        self.assertIn(":15: expected ada.x@10..60 < 100", failed.find("failure").get("message"))
        self.assertIn(":16: expected ada.score > 5", failed.find("failure").text)
        self.assertEqual(len(passed), 0)
        self.assertIn("c.ini:2: ", broken.find("error").get("message"))

    def test_each_failure_leaves_its_replay_and_a_picture_of_its_tick(self):
        self.lay_out({"a/t.ini": FAILS, "b/t.ini": FAILS.replace("< 100", "< 50"), "p.ini": PASSES})
        out = self.folder() / "new/folder"
        runs = self.report(self.here, "--artifacts", out, status=1)["runs"]
        self.assertEqual(sorted(os.listdir(out)), ["t-2.rsr", "t-2.svg", "t.rsr", "t.svg"])
        for run, tick in zip(runs, (34, 17)):
            self.assertEqual(self.ticks(self.sim("trace", run["replay"]))[-1]["hash"], run["hash"])
            words = sim_tool.svg_texts(run["picture"])
            self.assertIn("ada", words)
            self.assertIn(f"tick {tick} ", words[0])
            self.assertRegex(words[1], f"expected ada.x.* at tick {tick}$")
        self.sim("run", self.here / "a", "--artifacts", out, "--seeds", "8..9", status=1)
        self.assertLess({"t-seed8.rsr", "t-seed9.svg"}, set(os.listdir(out)))

    def test_a_late_joiner_keeps_its_name_in_the_replay(self):
        self.sim("run", self.write(BOTS + "[snake.late]\njoin = 300\n"), "--record",
                 self.here / "a.rsr")
        last = self.ticks(self.sim("trace", self.here / "a.rsr"))[-1]
        self.assertIn("late", [snake["name"] for snake in last["snakes"]])

    def test_bad_usage_names_its_cause(self):
        path = self.write(PASSES)
        for arguments, cause in [
                ((self.folder(),), "holds no .ini file"),
                ((path, "--seeds", "5..1"), "rising range"),
                ((path, "--seeds", "5"), "1..20"),
                ((path, "--seeds", f"0..{2 ** 64 - 1}"), "at most"),
                ((path, "--seeds", "1..2", "--seed", 1), "either"),
                ((path, "--set", "rules.snake_sped=1"), "snake_speed"),
                ((path, "--set", "rules.mouse_speed_min=1999"), "mouse_speed_max"),
                ((path, path, "--record", self.here / "a.rsr"), "--artifacts"),
                ((path, "--trace", "--json"), "--trace"),
                ((path, "--junit", path), "overwrite"),
                ((path, "--junit", path / "out.xml"), "Not a directory"),
                ((path, "--artifacts", path), "Not a directory")]:
            with self.subTest(arguments):
                self.assertIn(cause, self.sim("run", *arguments, status=2).stderr)
        self.assertEqual(path.read_text(), PASSES)
        self.assertIn("No space", self.sim("run", path, "--junit", "/dev/full", status=1).stderr)
