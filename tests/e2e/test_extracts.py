"""ratsnake-sim extract, info, render and ranges of a trace: any moment of a match as a test."""

import json
import os
import re
import shutil

import harness
import sim_tool

FORMATS = harness.ROOT / "tests/formats"
MATCH = """\
[match]
seed = 3
ticks = 900

[rules]
edition = {edition}
mode = {mode}
bots = 6
arena_width = 900
arena_height = 900
weasel_first_wave = 1
wave_lives = 50
respawn_seconds = 0.5
round_seconds = 14

[snake.ada]
position = 0 0
steer = 0:90 30:180

[snake.hash]
position = -300 300
steer = 0:-20
join = 650
leave = 800

[snake.late]
bot = chaser
join = 300

[rock.big]
position = 300 -300
"""


class ExtractTestCase(sim_tool.TestCase):
    def record(self, *flags, edition=2, mode="hunt"):
        scenario = self.write(MATCH.format(edition=edition, mode=mode), "match.ini")
        self.sim("run", scenario, "--record", self.here / "match.rsr", *flags)
        return self.here / "match.rsr"

    def extract(self, replay, first, last, name="bug.ini", status=0):
        self.done = self.sim("extract", replay, "--from", first, "--to", last, "--output",
                             self.here / name, status=status)
        return self.here / name

    def assert_repeats(self, replay, first, last):
        """Returns the extract's text, and the events of its run with their ticks."""
        scenario = self.extract(replay, first, last)
        again = self.ticks(self.sim("run", scenario, "--trace"))
        recorded = self.ticks(self.sim("trace", replay, "--from", first, "--to", last))
        recorded[0]["events"] = []
        self.assertEqual(len(again), last - first + 1)
        for ours, theirs in zip(again, recorded, strict=True):
            self.assertEqual(ours, theirs)
        return scenario.read_text(), [(tick["tick"], event) for tick in again
                                      for event in tick["events"]]


class ExtractTest(ExtractTestCase):
    def test_an_extract_repeats_its_ticks_in_every_mode_and_edition(self):
        for edition in 1, 2:
            for mode in "hunt", "survival", "waves":
                with self.subTest(edition=edition, mode=mode):
                    replay = self.record(edition=edition, mode=mode)
                    self.assert_repeats(replay, 0, 130)
                    text, _ = self.assert_repeats(replay, 640, 900)
                    if mode != "survival":
                        self.assertIn("[seats]\n650 = hash-2 join 1\n800 = hash-2 leave\n", text)

    def test_replays_of_release_1_can_be_extracted(self):
        for name in "replay-1-hunt.rsr", "replay-1-waves.rsr":
            for first, last in (90, 250), (600, 601), (950, 1200), (1200, 1200):
                with self.subTest(name, first=first):
                    self.assert_repeats(FORMATS / name, first, last)
        self.extract(FORMATS / "replay-1-other-rules.rsr", 0, 10, status=2)
        self.assertIn("rules revision 0", self.done.stderr)

    def test_the_stored_extract_still_passes(self):
        self.sim("run", FORMATS / "extract-1.ini")

    def test_it_moves_with_its_world_and_needs_no_replay(self):
        replay = self.record()
        scenario = self.extract(replay, 700, 800, "it's; a # bug.ini")
        replay.unlink()
        moved = shutil.move(scenario, self.folder())
        self.assertRegex(self.sim("run", moved, status=2).stderr,
                         r"ini:\d+: the saved world: .*bug.world: No such file")
        shutil.move(scenario.with_suffix(".world"), os.path.dirname(moved))
        self.assertIn("ok: 100 ticks", self.sim("run", moved, "--seeds", "1..3").stdout)
        self.sim("lockstep", moved)

    def test_its_own_replay_verifies_and_can_be_extracted_again(self):
        again = self.here / "again.rsr"
        self.sim("run", self.extract(self.record(), 130, 900), "--record", again)
        self.sim("verify", again)
        self.assert_repeats(again, 790, 810)
        self.extract(again, 129, 200, status=2)
        self.assertIn("ticks 130 to 900", self.done.stderr)

    def test_a_bot_and_a_flip_name_a_snake_by_its_section(self):
        scenario = self.extract(self.record(), 700, 710)
        self.write(scenario.read_text().replace("hash-2", "Zoë_2"), "bug.ini")
        done = self.sim("run", scenario, "--bot", "Zoë_2=circler", "--json", status=1)
        self.assertIn("hash = ", json.loads(done.stdout)["runs"][0]["failures"][-1]["expected"])
        self.assertIn("Zoë_2, late", self.sim("run", scenario, "--bot", "x=ace", status=2).stderr)
        self.sim("run", scenario, "--flip", "705:Zoë_2.score", status=1)

    def test_recording_does_not_overwrite_the_saved_world(self):
        scenario = self.extract(self.record(), 700, 710)
        world = scenario.with_suffix(".world")
        before = world.read_bytes()
        self.assertIn("overwrite", self.sim("run", scenario, "--record", world, status=2).stderr)
        self.assertEqual(world.read_bytes(), before)

    def test_edited_steering_asks_what_if(self):
        replay = self.record()
        scenario = self.extract(replay, 0, 400)
        text = scenario.read_text()
        death = re.search(r"ada.events.death.1.tick = (\d+)", text)
        before = self.ticks(self.sim("run", scenario, "--trace"))
        self.write(text.replace("\n[snake.", "steer = 40:-45.5\n\n[snake.", 2)
                   .replace("400\nsteer = 40:-45.5", "400"), "bug.ini")
        done = self.sim("run", scenario, "--trace", status=1)
        after = self.ticks(done)
        self.assertEqual(after[:41], before[:41])
        self.assertEqual({tick["snakes"][0]["target"] for tick in after[41:70]}, {-45.5})
        self.assertIn(f"expected {death[0]}, but ", done.stderr)

        plain = text[:text.index("[expect]")]
        self.write(re.sub(r"(\[snake.ada\]\n.*\n)(steer.*\n)+", r"\1bot = ace\n", plain)
                   + "[rock.new]\nposition = -400 400\n[expect]\nnew.distance.big > 900\n"
                   f"ada.events.death@{death[1]} = 0\n", "bug.ini")
        self.sim("run", scenario)

    def test_what_a_saved_world_decides_is_refused_with_its_line(self):
        scenario = self.extract(self.record(), 700, 810)
        text = scenario.read_text()
        for added, cause in [("[match]\nseed = 4", "seed cannot be set"),
                             ("[rules]", "rules cannot be set"),
                             ("[snake.x]\nplayer = 99\nposition = 0 0", "position cannot be set"),
                             ("[snake.x]", "needs `player = N`"),
                             ("[seats]\n801 = ada join 1", "ada has a seat already at tick 801"),
                             ("[seats]\n801 = hash-2 join 0", "seat 0 is not free"),
                             ("[seats]\n801 = hash-2 join 999", "seat 999 is not free"),
                             ("[seats]\n801 = hash-2 credit 5", "has no seat"),
                             ("[seats]\n799 = ada leave", "must not fall"),
                             ("[seats]\n801 = adda leave", r"no \[snake.adda\]"),
                             ("[seats]\n801 = ada dance", "join SEAT, leave"),
                             ("[expect]\nada.x@699 = 0", "from 700"),
                             ("[expect]\nada.x@811 = 0", "from 700 to 810")]:
            with self.subTest(added):
                self.write(text + added, "bug.ini")
                self.assertRegex(self.sim("run", scenario, status=2).stderr,
                                 f"bug.ini:{(text + added).count(chr(10)) + 1}: .*{cause}")
        self.write(text, "bug.ini")
        for flags in ("--seed", 1), ("--set", "rules.bots=1"):
            self.assertIn("saved world", self.sim("run", scenario, *flags, status=2).stderr)
        self.assertIn("only with a saved world",
                      self.sim("run", self.write("[snake.a]\nplayer = 1"), status=2).stderr)
        world = bytearray(scenario.with_suffix(".world").read_bytes())
        world[-100] ^= 1
        self.write(bytes(world), "bug.world")
        self.assertIn("bug.world: damaged", self.sim("run", scenario, status=2).stderr)

    def test_a_scenario_never_runs_a_command(self):
        mark = self.here / "ran"
        for line in "[snake.a]\nbot = {}", "[snake.a]\ncommand = {}", "[match]\nworld = $({})":
            with self.subTest(line):
                self.sim("run", self.write(line.format(f"touch {mark}")), status=2)
                self.assertFalse(mark.exists())

    def test_no_file_is_lost_or_left_half_written(self):
        replay = self.record()
        notes = self.write("mine", "notes.world")
        self.extract(replay, 0, 10, "notes.ini", status=2)
        self.extract(replay, 0, 10, "match.rsr", status=2)
        self.assertEqual(notes.read_text(), "mine")
        self.sim("verify", replay)

        scenario = self.extract(replay, 0, 10)
        self.extract(replay, 20, 30)
        world = scenario.with_suffix(".world").read_bytes()
        scenario.unlink()
        for name in "bug.ini", "new.ini":
            (self.here / name).symlink_to("/dev/full")
            self.extract(replay, 40, 50, name, status=1)
        self.assertEqual(scenario.with_suffix(".world").read_bytes(), world)
        self.assertEqual(sorted(os.listdir(self.here)), ["bug.ini", "bug.world", "match.ini",
                                                         "match.rsr", "new.ini", "notes.world"])

    def test_ticks_that_this_build_plays_differently_are_refused(self):
        replay = self.record("--flip", "650:ada.score")
        self.extract(replay, 640, 660, status=1)
        self.assertIn("at tick 650 this build plays another match", self.done.stderr)
        self.assertFalse((self.here / "bug.world").exists())


class LookTest(ExtractTestCase):
    def test_a_range_of_a_trace_is_those_lines_of_the_whole(self):
        replay = self.record()
        for stream in (), ("--stream",):
            whole = self.sim("trace", replay, *stream).stdout.splitlines()
            for flags, lines in [(("--from", 600, "--to", 601), whole[600:602]),
                                 (("--from", 721, "--to", 721), whole[721:722]),
                                 (("--from", 890), whole[890:]), (("--to", 3), whole[:4])]:
                with self.subTest(flags + stream):
                    self.assertEqual(self.sim("trace", replay, *flags, *stream).stdout.splitlines(),
                                     lines)

    def test_ticks_outside_a_replay_exit_2_with_its_range(self):
        replay = self.record()
        output = ("--output", self.here / "out")
        for tick in 901, -1, 2 ** 40, "soon":
            for command in [("trace", "--from", tick), ("trace", "--to", tick),
                            ("extract", "--from", tick, *output),
                            ("render", "--tick", tick, *output),
                            ("extract", "--from", 5, "--to", tick, *output),
                            ("extract", "--from", 5, "--to", 4, *output)]:
                with self.subTest(command):
                    done = self.sim(*command, replay, status=2)
                    self.assertIn("the replay has ticks 0 to 900", done.stderr)
        self.assertFalse((self.here / "out").exists())
        cut = self.write(replay.read_bytes()[:-100], "cut.rsr")
        self.extract(cut, 800, 900, status=2)
        self.assertIn("ticks 0 to 839, and is cut short", self.done.stderr)
        self.assert_repeats(cut, 830, 839)
        self.assertFalse(json.loads(self.sim("info", cut, "--json").stdout)["finished"])

    def test_info_tells_what_the_scenario_and_the_trace_do(self):
        replay = self.record()
        info = json.loads(self.sim("info", replay, "--json").stdout)
        self.assertLessEqual({"seed": 3, "ticks": 900, "title": "match.ini"}.items(), info.items())
        self.assertLessEqual({"mode": "hunt", "edition": 2, "respawn_seconds": 0.5}.items(),
                             info["rules"].items())
        players = {one["name"]: (one["first_tick"], one["last_tick"], one["bot"])
                   for one in info["players"]}
        self.assertEqual((len(players), players["hash"], players["late"]),
                         (6, (651, 800, False), (301, 900, True)))
        last = self.ticks(self.sim("trace", replay, "--from", 900))[0]["snakes"]
        self.assertEqual([(one["name"], one["score"], one["deaths"]) for one in info["standings"]],
                         [(one["name"], one["score"], one["deaths"])
                          for one in sorted(last, key=lambda one: -one["score"])])
        self.assertRegex(self.sim("info", replay).stdout,
                         r"(?s)seed +3\n.*respawn_seconds = 0.5.*0:15, ticks 0 to 900.*651 +800")

    def test_render_labels_what_is_there_at_that_tick(self):
        replay = self.record()
        picture = self.here / "a.svg"
        tick = next(tick for tick in self.ticks(self.sim("trace", replay, "--to", 300))
                    if any(event["type"] == "death" for event in tick["events"]))
        self.sim("render", replay, "--tick", tick["tick"], "--output", picture)
        words = sim_tool.svg_texts(picture)
        self.assertIn(f"match.ini: tick {tick['tick']} ", words[0])
        for snake in tick["snakes"]:
            self.assertEqual(words.count(snake["name"]), 1 + snake["alive"])
        self.assertIn("big", words)
        self.assertNotIn("hash", words)
        self.assertTrue(any(word.startswith("death of ") for word in words if word))
        self.sim("render", FORMATS / "replay-1-other-rules.rsr", "--tick", 9, "--output", picture)
        self.assertIn("snapshots", sim_tool.svg_texts(picture)[1])
        self.sim("render", replay, "--tick", 0, "--output", replay, status=2)
        done = self.sim("render", replay, "--tick", 0, "--output", self.here / "a.PNG", status=2)
        self.assertIn("the picture is SVG", done.stderr)


class LiveTest(ExtractTestCase):
    NAMES = ("<b>&\"Zoë\"; [x]=y", "🐍🐍", "長" * 20, "events")

    def test_every_meal_and_death_of_a_live_swarm_match_recurs_in_its_extracts(self):
        server = self.server(settings={
            "server.record": "on", "rules.bots": 12, "rules.arena_width": 800,
            "rules.arena_height": 800, "rules.shield_seconds": 0, "rules.respawn_seconds": 0.3,
            "rules.mouse_awareness_min": 10, "rules.mouse_awareness_max": 10,
            "rules.hunger_seconds": 2})
        crowd = [self.swarm(server.address, "--name", name, "--seed", seed)
                 for seed, name in enumerate(self.NAMES, 1)]
        returner = (server.address, "--name", "back", "--identity", self.here / "back.key")
        first_visit = self.swarm(*returner)
        harness.wait_for(lambda: any(one["name"].startswith("back") and one["score"] > 0
                                     for one in server.get("/v1/players")), "a meal")
        first_visit.stop()
        server.wait_for_players(len(crowd))
        crowd.append(self.swarm(*returner))
        names = {one["name"] for one in server.wait_for_players(len(crowd))}
        server.wait_for_ticks(180)
        self.assertEqual(server.stop(), 0)

        replay, = (server.data_dir / "replays").glob("*.rsr")
        recorded = [(tick["tick"], event)
                    for tick in self.ticks(self.sim("trace", replay, "--stream"))
                    for event in tick["events"] if event["type"] in ("eat", "death")]
        info = json.loads(self.sim("info", replay, "--json").stdout)
        texts, again = "", []
        for first in range(0, info["ticks"], 100):
            text, events = self.assert_repeats(replay, first, min(first + 100, info["ticks"]))
            texts += text
            again += [pair for pair in events if pair[1]["type"] in ("eat", "death")]
        self.assertEqual(again, recorded)
        self.assertEqual({event["type"] for _, event in recorded}, {"eat", "death"})
        self.assertEqual(re.findall(r"\.events\.(eat|death)\.\d+\.tick = (\d+)", texts),
                         [(event["type"], str(tick)) for tick, event in recorded])
        self.assertRegex(texts, r"(?s)= back\S* leave\n.*= back\S* credit \d+\n"
                                r"\d+ = back\S* (forfeit|await)\n")

        self.assertLessEqual(names, {one["name"] for one in info["players"]})
        self.sim("render", replay, "--tick", info["ticks"], "--output", self.here / "a.svg")
        self.assertLessEqual(names, set(sim_tool.svg_texts(self.here / "a.svg")))
