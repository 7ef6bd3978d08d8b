"""A program steers a snake of a scenario. See docs/bots.md."""

import json
import signal
import subprocess
from xml.etree import ElementTree

import bots
import harness
import sim_tool
from bots import shared_keys

FIELD = sim_tool.ARENA + """
[snake.ada]
position = 0 0
steer = 0:180

[snake.bob]
position = -700 300
angle = 180
length = 400

[snake.far]
position = 0 -800

[mouse.near]
position = 500 -400

[mouse.beyond]
position = 0 700

[rock.edge]
position = 830 -200
radius = 40

[rock.out]
position = 900 -400
radius = 40
"""


class Scenario(sim_tool.TestCase):
    def play(self, *arguments, text=FIELD, action=bots.answer(90), status=0):
        log = self.here / "lines"
        done = self.sim("run", self.write(text), "--bot", f"ADA={bots.logging(log, action)}",
                        *arguments, status=status)
        return done, bots.lines_in(log)

    def test_its_answers_take_the_place_of_the_script_and_steer_as_one_would(self):
        done, _ = self.play()
        scripted = self.sim("run", self.write(FIELD.replace("0:180", "0:90")))
        self.assertEqual(done.stdout, scripted.stdout)

    def test_it_reads_a_start_a_view_every_third_tick_and_an_end(self):
        start, *views, end = self.play()[1]
        self.assertEqual((start["type"], start["name"], start["arena"], start["pace"]),
                         ("start", "ada", {"width": 2000, "height": 2000, "wraps": False}, 1))
        self.assertEqual((start["rules"]["mode"], start["rules"]["snake_speed"]), ("hunt", 180))
        self.assertEqual([(view["type"], view["tick"]) for view in views],
                         [("view", tick) for tick in range(0, 60, 3)])
        self.assertEqual(end, {"type": "end", "tick": 60, "rank": 1, "score": 0})

    def test_a_view_says_what_the_trace_does_of_what_is_on_the_screen(self):
        done, lines = self.play("--trace")
        view, tick = lines[2], self.ticks(done)[3]
        self.assertEqual(view["you"], shared_keys(tick["snakes"][0], view["you"]))
        self.assertEqual(view["round"], tick["round"])
        for name, count in ("snakes", 2), ("mice", 1), ("obstacles", 1):
            self.assertEqual(len(view[name]), count)
            for seen, true in zip(view[name], tick[name]):
                self.assertEqual(shared_keys(seen, true), shared_keys(true, seen))
                self.assertLessEqual({"x", "y"}, shared_keys(seen, true).keys())
        self.assertNotIn("awareness", view["mice"][0])
        self.assertNotIn("hunger", view["snakes"][1])

        bob = lines[1]["snakes"][1]
        self.assertEqual(bob["body"][0], {"x": -700, "y": 300})
        self.assertAlmostEqual(bob["body"][-1]["x"], -700 + 400, delta=12)

    def test_a_death_is_told_and_the_dead_get_no_view(self):
        lines = self.play("--ticks", 400, text=FIELD.replace("-700 300", "0 300").replace(
            "length = 400", "length = 900").replace("angle = 180", "angle = 175"))[1]
        self.assertEqual([line["type"] for line in lines[-3:]], ["view", "death", "end"])
        self.assertEqual((lines[-2]["cause"], lines[-2]["rival"]), ("rival", "bob"))
        self.assertIn(lines[-2]["tick"] - lines[-3]["tick"], (1, 2, 3))

    def test_a_built_in_bot_can_take_over_too(self):
        self.sim("run", self.write(FIELD + "[expect]\nada.meals = 1\n"), "--ticks", 600,
                 "--bot", "ada=trapper:90")

    def test_a_fault_fails_the_run_in_every_report(self):
        done, _ = self.play("--json", "--junit", self.here / "out.xml", "--artifacts", self.here,
                            action="echo '<oops>'", status=1)
        self.assertIn("tick 0: bot ADA printed `<oops>`", done.stderr)
        run = json.loads(done.stdout)["runs"][0]
        self.assertEqual((run["status"], run["faults"][0]["name"]), ("failed", "ADA"))
        self.assertIn("<oops>", ElementTree.parse(self.here / "out.xml").find(".//failure").get(
            "message"))
        self.assertIn("<oops>", "".join(ElementTree.parse(run["picture"]).getroot().itertext()))

    def test_a_name_that_is_no_snakes_is_refused_before_anything_starts(self):
        done, lines = self.play("--bot", "eve=ace", status=2)
        self.assertIn("no snake is called eve; the snakes are: ada, bob, far", done.stderr)
        self.assertEqual(lines, [])

    def test_a_scenario_cannot_name_a_command(self):
        made = self.here / "made"
        self.sim("run", self.write(f"[snake.ada]\nbot = touch {made}\n"), status=2)
        self.assertFalse(made.exists())

    def test_nothing_outlives_an_interrupted_run(self):
        log = self.here / "ids"
        process = subprocess.Popen([harness.program("ratsnake-sim"), "run", self.write(FIELD),
                                    "--bot", f"ada={bots.family(log)}", "--bot-timeout", "600"])
        self.addCleanup(self.end_process, process)
        harness.wait_for(lambda: len(bots.family_in(log)) == 3, "the bot")
        process.terminate()
        self.assertEqual(process.wait(harness.PATIENCE), -signal.SIGTERM)
        self.assertEqual(bots.living(bots.family_in(log)), [])
