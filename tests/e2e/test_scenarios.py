"""ratsnake-sim run: reading scenarios, checking expectations, and tracing."""

import harness
import sim_tool

SCENE = sim_tool.ARENA + """
[snake.ada]          ; a comment
position = 0 0
angle = 170
length = 300
steer = 0:-170 30:90

[mouse.pip]
position = 200 0
speed = 40
run_multiplier = 2
awareness = 100
awareness_drop = 1.5
walk_time = 1
pause_time = 2

[rock.big]
position = -400 0
radius = 60
"""
NEXT_LINE = SCENE.count("\n") + 1


class TraceTest(sim_tool.TestCase):
    def test_trace_is_one_object_for_each_tick_from_zero(self):
        ticks = self.ticks(self.sim("run", self.write(SCENE), "--trace"))
        self.assertEqual([tick["tick"] for tick in ticks], list(range(61)))
        self.assertEqual(len({tick["hash"] for tick in ticks}), 61)
        ada, pip, big = (ticks[1][name][0] for name in ("snakes", "mice", "obstacles"))
        self.assertLessEqual({"name": "ada", "alive": True, "angle": 174, "target": -170,
                              "length": 300, "score": 0}.items(), ada.items())
        for field, value in {"x": -2.9836, "y": 0.3136, "hunger": 0.9994}.items():
            self.assertAlmostEqual(ada[field], value, delta=0.001)
        self.assertLess(ada["hunger"], 1)
        self.assertLessEqual({"id": 1, "name": "pip", "x": 200, "y": 0, "state": "pause",
                              "speed": 40, "run_multiplier": 2, "awareness": 100,
                              "awareness_drop": 1.5, "walk_time": 1,
                              "pause_time": 2}.items(), pip.items())
        self.assertLessEqual({"kind": "rock", "x": -400, "y": 0, "radius": 60,
                              "solid": True}.items(), big.items())

    def test_failed_expectation_leaves_the_trace_pure(self):
        done = self.sim("run", self.write(SCENE + "[expect]\nada.alive = false\n"), "--trace",
                        "--ticks", 5, status=1)
        self.assertEqual(len(self.ticks(done)), 6)

    def test_seed_decides_the_match(self):
        path = self.write("[match]\nseed = 7\nticks = 30\n[rules]\nbots = 3\n")
        plain, same, other = (self.sim("run", path, "--trace", *seed).stdout
                              for seed in ((), ("--seed", 7), ("--seed", 8)))
        self.assertEqual(plain, same)
        self.assertNotEqual(plain, other)

    def test_scenario_reads_the_same_however_it_was_saved(self):
        text = SCENE + "[expect]\nada.x < 0 ; she goes left\nada.length >= 300\n"
        expected = self.sim("run", self.write(text), "--trace").stdout
        forms = {"mark and CRLF": "\ufeff" + text.replace("\n", "\r\n"),
                 "indented": text.replace("\n", "\n\t  "),
                 "tight": text.replace(" = ", "=").replace(" >= ", ">=").replace(" < ", "<"),
                 "capitals": text.replace("position", "Position").replace("[snake", "[SNAKE"),
                 "quotes and commas": text.replace("= 200 0", '= "200, 0"'),
                 "no last line end": text.rstrip()}
        for name, form in forms.items():
            with self.subTest(name):
                self.assertEqual(self.sim("run", self.write(form), "--trace").stdout, expected)

    def test_line_of_64_kilobytes_is_read_to_its_end(self):
        steer = " ".join(f"{tick}:{tick * 4 % 360 - 180}" for tick in range(7400))
        self.assertGreater(len(steer), 62000)
        self.sim("run", self.write(
            sim_tool.ARENA + f"hunger_seconds = 999\n[snake.ada]\nposition = 0 0\nsteer = {steer} "
            "7400:33\n[expect]\nada.target = 33\n"), "--ticks", 7401)


class ExpectTest(sim_tool.TestCase):
    def test_every_kind_of_expectation_can_hold_and_can_fail(self):
        cases = [
            ("ada.length = 300", "ada.length = 301", "found 300 at tick 60"),
            ("ada.length == 300", "ada.length != 300", "found 300"),
            ("ada.length >= 300", "ada.length > 300", "found 300"),
            ("ada.length <= 300", "ada.length < 300", "found 300"),
            ("ada.length = 301 ~ 1", "ada.length = 301 ~ 0.9", "found 300"),
            ("ada.angle@2 = -180 ~ 2.1", "ada.angle@2 = -180 ~ 1.9", "found 178 at tick 2"),
            ("ada.target@1..30 = -170", "ada.target@1..31 = -170", "found 90 at tick 31"),
            ("ada.alive = true", "ada.alive = false", "found true"),
            ("pip.state = pause", "pip.state = flee", "found pause"),
            ("pip.present = yes", "pip.alive = no", "found true"),
            ("pip.distance.big = 600", "big.distance.pip < 600", "found 600"),
            ("obstacles.radius = 60", "props.radius = 60", "there are no props"),
            ("mice.speed.min = 40", "mice.speed.max > 40", "found 40"),
            ("mice.count = 1", "weasels.count = 1", "found 0"),
            ("count.rock = 1", "count.bush = 1", "found 0"),
            ("events.eat = 0", "events.death.cause = wall", "there has been no death event"),
            ("round.phase = playing", "round.wave = 1", "found no wave"),
            ("tick = 60", "events.eat@9 >= 1", "found 0 at tick 9"),
        ]
        true = "".join(case[0] + "\n" for case in cases)
        self.assertIn(f"{len(cases)} expectations",
                      self.sim("run", self.write(SCENE + "[expect]\n" + true)).stdout)
        false = "".join(case[1] + "\n" for case in cases)
        errors = self.sim("run", self.write(SCENE + "[expect]\n" + false), status=1).stderr
        for line, (_, text, found) in enumerate(cases, NEXT_LINE + 1):
            self.assertIn(f"test.ini:{line}: expected {text}, but {found}", errors)

    def test_examples_pass_and_the_manual_shows_the_first(self):
        examples = harness.ROOT / "examples/scenarios"
        for name in ("first.ini", "hunt.ini"):
            self.sim("run", examples / name)
        self.assertIn((examples / "first.ini").read_text(),
                      (harness.ROOT / "docs/lockstep.md").read_text(encoding="utf-8"))

    def test_expectation_about_something_that_is_gone_fails(self):
        path = self.write(SCENE + "[mouse.nib]\nposition = -5 0\n[expect]\nnib.x != 5\n")
        self.assertIn("nib is not there", self.sim("run", path, status=1).stderr)

    def test_a_word_that_a_field_can_never_hold_is_refused(self):
        for text, cause in [("events.eat.snake != adaa", "no such name.*did you mean ada"),
                            ("events.death.rival != pip", "no snake is called"),
                            ("events.eat.name != pipp", "did you mean pip"),
                            ("mice.owner != bot2", "no such name"),
                            ("weasels.quarry != adaa", "no such name"),
                            ("snakes.name != adaa", "no such name"),
                            ("mice.name != ada", "no creature or prop is called"),
                            ("hash != 12ab", "16 hex digits")]:
            with self.subTest(text):
                done = self.sim("run", self.write(f"{SCENE}[expect]\n{text}\n"), status=2)
                self.assertRegex(done.stderr, f"test.ini:{NEXT_LINE + 1}: .*{cause}")
        self.sim("run", self.write(SCENE + "[expect]\nsnakes.name = ADA\npip.owner = none\n"
                                   "mice.name != big\nhash != 0123456789abcdef\n"))

    def test_expectation_that_the_run_never_reaches_fails(self):
        path = self.write(SCENE + "[expect]\nada.alive@50 = true\n")
        self.assertIn("the run ends at tick 49",
                      self.sim("run", path, "--ticks", 49, status=1).stderr)


class BadInputTest(sim_tool.TestCase):
    def test_wrong_key_value_or_range_names_its_line(self):
        cases = [  # The last line of each is at fault.
            ("[snak.bob]", "did you mean snake"),
            ("[snake]", "[snake.NAME]"),
            ("[snake.a.b]", "letters"),
            ("[mouse.ADA]", "already called"),
            ("[snake.bob]\nlenght = 3", "did you mean length"),
            ("[snake.bob]\nlength = 0", "above 0"),
            ("[snake.bob]\nangle = 0\nlength = 90000", "max_length"),
            ("[rules]\nmax_length = 500\n[snake.bob]\nlength = 501", "max_length"),
            ("[rules]\nbots = 3\n[snake.bot3]", "already called"),
            ("[snake.bob]\nangle = 0\nposition = 5000 0", "outside the arena"),
            ("[snake.bob]\nposition = 5", "two numbers"),
            ("[snake.bob]\nangle = 270", "-180 to 180"),
            ("[snake.bob]\nangle = 1\nangle = 2", "already set on line"),
            ("[snake.bob]\nsteer = 5:0 5:90", "ticks must rise"),
            ("[snake.bob]\nsteer = 90", "TICK:ANGLE"),
            ("[snake.bob]\nbot = genius", "trapper"),
            ("[snake.bob]\nbot = chaser\nsteer = 0:0", "cannot both"),
            ("[snake.bob]\njoin = 9\nleave = 9", "after join"),
            ("[snake.bob]\nposition", "key = value"),
            ("[mouse.nib]\nawareness = 9\nawareness_drop = 0.5", "awareness_drop"),
            ("[mouse.nib]\nspeed = fast", "a number"),
            ("[rules]\nsnake_sped = 3", "snake_speed"),
            ("[rules]\nseats = 0", "seats"),
            ("[rules]\nmouse_speed_min = 1999", "mouse_speed_max"),
            ("[rules]\nseats = 1\n[snake.bob]", "seats"),
            ("[match]\nwave = 2", "wave"),
            ("[expect]\nadda.x = 0", "did you mean ada"),
            ("[expect]\nada.lenght = 0", "did you mean length"),
            ("[expect]\npip.state != flea", "flee"),
            ("[expect]\nada.alive > true", "= or !="),
            ("[expect]\nada.x", "comparison"),
            ("[expect]\nada.x@61 = 0", "only 60 ticks"),
            ("[expect]\nevents.eaten = 0", "eat"),
        ]
        for text, cause in cases:
            with self.subTest(text):
                done = self.sim("run", self.write(SCENE + text + "\n"), status=2)
                self.assertIn(f"test.ini:{NEXT_LINE + text.count(chr(10))}: ", done.stderr)
                self.assertIn(cause, done.stderr)
                self.assertEqual(done.stdout, "")

    def test_bad_usage_names_its_cause_and_loses_nothing(self):
        path = self.write(SCENE)
        earlier = self.write("a replay", "earlier.rsr")
        cases = [(("run", self.here / "absent.ini"), "absent.ini"),
                 (("run", self.write("", "empty.ini")), "no scenario"),
                 (("run", path, "--record-full"), "needs --record"),
                 (("run", path, "--record", path), "overwrite"),
                 (("run", path, "--record", self.here / "no/a.rsr"), "no/a.rsr"),
                 (("run", path, "--flip", "5:ada.hungre", "--record", earlier), "mean hunger"),
                 (("run", path, "--bot", "adda=ace", "--record", earlier), "no snake"),
                 (("lockstep", path, "--flip", "61:ada.hunger"), "only 60 ticks"),
                 (("diff", path), "diff")]
        for arguments, cause in cases:
            with self.subTest(arguments):
                self.assertIn(cause, self.sim(*arguments, status=2).stderr)
        self.assertEqual((path.read_text(), earlier.read_text()), (SCENE, "a replay"))

    def test_full_disk_fails_the_run(self):
        done = self.sim("run", self.write(SCENE), "--record", "/dev/full", status=1)
        self.assertIn("No space left", done.stderr)
