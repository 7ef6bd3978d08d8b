"""ratsnake-sim trace, verify, diff and lockstep, on replays of scenarios and of a live server."""

import os
import pty
import re
import signal
import subprocess

import harness
import sim_tool

MATCH = """\
[match]
seed = 3
ticks = 700

[rules]
bots = 5
seats = 5
mode = {mode}
weasel_first_wave = 1
wave_lives = 50

[snake.ada]
position = 0 0
steer = 0:90 30:{turn}

[snake.émile]
position = -300 300
join = 100
leave = 400

[mouse.pip]
position = 500 -300
pause_time = 60
"""
MODES = ("hunt", "survival", "waves")


class ReplayTestCase(sim_tool.TestCase):
    def scenario(self, mode="hunt", turn=180):
        return self.write(MATCH.format(mode=mode, turn=turn))

    def record(self, name, *flags, **changes):
        self.sim("run", self.scenario(**changes), "--record", self.here / name, *flags)
        return self.here / name


class AgreementTest(ReplayTestCase):
    def test_replay_traces_as_its_run_did_and_verifies(self):
        for mode in MODES:
            with self.subTest(mode):
                replay = self.here / "a.rsr"
                run = self.sim("run", self.scenario(mode), "--record", replay, "--trace")
                traced = self.sim("trace", replay, env={"RATSNAKE_RULES_SNAKE_SPEED": "99"})
                self.assertTrue(traced.stdout == run.stdout)
                self.assertIn("700 ticks, every hash agrees", self.sim("verify", replay).stdout)

    def test_worlds_stay_in_lockstep(self):
        for mode in MODES:
            with self.subTest(mode):
                done = self.sim("lockstep", self.scenario(mode))
                last_hash = self.sim("run", self.scenario(mode)).stdout.split()[-1]
                self.assertIn(f"agree on all 700 ticks, last hash {last_hash}", done.stdout)

    def test_each_rule_of_waves_holds_in_lockstep(self):
        scenarios = sorted((harness.ROOT / "tests/scenarios/waves").glob("*.ini"))
        self.assertTrue(scenarios)
        for scenario in scenarios:
            with self.subTest(scenario.name):
                self.sim("lockstep", scenario, "--ticks", 300)

    def test_replays_agree_however_often_they_save(self):
        done = self.sim("diff", self.record("a.rsr"), self.record("b.rsr", "--record-full"))
        self.assertIn("agree on all 700 ticks", done.stdout)

    def test_stream_tells_the_same_story_as_the_simulation(self):
        replay = self.record("a.rsr")
        streamed = self.ticks(self.sim("trace", replay, "--stream"))
        for seen, true in zip(streamed, self.ticks(self.sim("trace", replay)), strict=True):
            self.assertEqual((seen["hash"], seen["events"]), (true["hash"], true["events"]))
            for snake, real in zip(seen["snakes"], true["snakes"], strict=True):
                self.assertEqual((snake["name"], snake["score"]), (real["name"], real["score"]))
                self.assertAlmostEqual(snake["x"], real["x"], delta=10 if true["tick"] % 2 else 0.5)

    def test_long_run_shows_progress_on_a_terminal(self):
        terminal, its_end = pty.openpty()
        self.addCleanup(os.close, terminal)
        process = subprocess.Popen([harness.program("ratsnake-sim"), "lockstep", self.scenario(),
                                    "--ticks", "100000000"], stderr=its_end)
        os.close(its_end)
        self.addCleanup(self.end_process, process)
        self.assertIn(b" of 100000000 ticks", os.read(terminal, 200))


class DivergenceTest(ReplayTestCase):
    def assert_one_bit_apart(self, output, entity, field):
        values = re.search(rf"  {entity}: {field} is (\S+) .* and (\S+) ", output)
        self.assertIsNotNone(values, output)
        self.assertAlmostEqual(abs(float(values[1]) - float(values[2])), 1 / 4096, delta=0.0001)
        self.assertEqual(output.count("\n  "), 1, output)

    def test_diff_finds_one_bit_at_its_tick_and_field(self):
        clean = self.record("a.rsr", "--record-full")
        planted = self.record("b.rsr", "--record-full", "--flip", "45:pip.x")
        output = self.sim("diff", clean, planted, status=1).stdout
        self.assertIn("first difference at tick 45:", output)
        self.assertIn("saved at tick 45:", output)
        self.assert_one_bit_apart(output, "mouse pip", "x")

    def test_without_full_records_the_next_saved_world_names_the_field(self):
        clean = self.record("a.rsr", "--ticks", 60)
        planted = self.record("b.rsr", "--ticks", 60, "--flip", "45:pip.walk_time")
        for command in (("diff", clean, planted), ("verify", planted),
                        ("verify", "--integrity-only", planted)):
            output = self.sim(*command, status=1).stdout
            self.assertIn(" at tick 45:", output)
            self.assertIn("saved at tick 60:", output)
            self.assert_one_bit_apart(output, "mouse pip", "walk_time")
        self.assertIn("from tick 45 on", self.sim("trace", planted, status=1).stderr)

    def test_lockstep_finds_one_bit_at_its_tick_and_field(self):
        output = self.sim("lockstep", self.scenario(), "--flip", "45:ada.length", status=1).stdout
        self.assertIn("FAILED at tick 45:", output)
        self.assert_one_bit_apart(output, "snake ada", "length")

    def test_diff_names_a_command(self):
        output = self.sim("diff", self.record("a.rsr"), self.record("b.rsr", turn=179),
                          status=1).stdout
        self.assertIn("first difference at tick 31: the command given at tick 30", output)
        self.assertRegex(output, r"snake ada .*180\.00 in .*a\.rsr\n.*179\.00 in .*b\.rsr")

    def test_diff_names_a_rule(self):
        output = self.sim("diff", self.record("a.rsr"), self.record("b.rsr", mode="survival"),
                          status=1).stdout
        self.assertRegex(output, r"(?s)at tick 0:.*rules: mode is hunt .* and survival ")

    def test_a_desync_is_told_in_the_terms_and_units_of_a_trace(self):
        for field, told in [("pip.state", "mouse pip: state is pause .* and walk "),
                            ("pip.kind", "mouse pip: kind is mouse .* and vole "),
                            ("pip.stray", "mouse pip: stray is false .* and true "),
                            ("ada.last_cause", "snake ada: last_cause is none .* and wall "),
                            ("mouse.owner", r"mouse \d+: owner is ada .* and (émile|in seat 1) "),
                            ("ada.hunger", r"snake ada: hunger is (0\.9\d+) .* and (?!\1)0\.9")]:
            with self.subTest(field):
                scenario = self.write(MATCH.format(mode="hunt", turn=180).replace("= 100", "= 0"))
                done = self.sim("lockstep", scenario, "--flip", f"45:{field}", status=1)
                self.assertRegex(done.stdout, told)

    def test_diff_names_the_creature_that_only_one_replay_has(self):
        scene = sim_tool.ARENA + "[mouse.pip]\n"
        for name, text in ("a.rsr", scene), ("b.rsr", scene + "[toad.tom]\nposition = 90 0\n"):
            self.sim("run", self.write(text), "--record", self.here / name)
        for order in ("a.rsr", "b.rsr"), ("b.rsr", "a.rsr"):
            output = self.sim("diff", *(self.here / name for name in order), status=1).stdout
            self.assertRegex(output, r"\n  toad tom is only in \S*b\.rsr\n")

    def test_shorter_replay_differs_where_it_ends(self):
        output = self.sim("diff", self.record("a.rsr"), self.record("b.rsr", "--ticks", 50),
                          status=1).stdout
        self.assertRegex(output, r"at tick 51: .*b\.rsr ends at tick 50")


class DamageTest(ReplayTestCase):
    def test_cut_replay_traces_to_its_last_whole_chunk_and_says_so(self):
        whole = self.record("a.rsr")
        cut = self.write(whole.read_bytes()[:-100], "cut.rsr")
        traced = self.sim("trace", cut)
        self.assertEqual(self.ticks(traced)[-1]["tick"], 599)
        place = r"cut short in the chunk at byte \d+; it is whole up to tick 599"
        self.assertRegex(traced.stderr, place)
        self.assertRegex(self.sim("verify", cut, status=1).stderr, place)
        self.assertRegex(self.sim("diff", whole, cut, status=1).stdout, place)

    def test_verify_names_the_damaged_file_among_sound_ones(self):
        whole = self.record("a.rsr")
        contents = bytearray(whole.read_bytes())
        contents[-100] ^= 1
        done = self.sim("verify", self.write(bytes(contents), "bad.rsr"), whole, status=1)
        self.assertRegex(done.stderr, r"bad\.rsr: damaged in the chunk at byte \d+.* tick 599")
        self.assertIn("a.rsr: ok", done.stdout)

    def test_a_replay_in_place_of_a_scenario_is_called_one(self):
        replay = self.record("a.rsr", "--ticks", 1)
        for command in "run", "lockstep":
            self.assertRegex(self.sim(command, replay, status=2).stderr,
                             "this is a replay.*verify, trace and diff")

    def test_what_is_no_replay_or_a_newer_one_is_bad_input(self):
        whole = self.record("a.rsr", "--ticks", 1)
        newer = self.write(whole.read_bytes()[:8] + b"\x02" + whole.read_bytes()[9:], "new.rsr")
        for path, cause in ((self.scenario(), "not a Ratsnake replay"), (newer, "newer"),
                            (self.here, "no ordinary file"), (self.here / "x", "No such file")):
            for command in (("trace",), ("verify", whole), ("diff", whole)):
                with self.subTest(cause=cause, command=command[0]):
                    self.assertIn(cause, self.sim(*command, path, status=2).stderr)


class LiveTest(sim_tool.TestCase):
    def start(self, **rules):
        settings = {f"rules.{key}": value for key, value in rules.items()}
        server = self.server(settings={"server.record": "on", "server.results_seconds": 1,
                                       "rules.bots": 10, **settings})
        return server, self.swarm(server.address, "--name", "Zoë", clients=6)

    @staticmethod
    def replays(server):
        return sorted((server.data_dir / "replays").glob("*.rsr"))

    def test_every_round_of_a_live_swarm_match_verifies(self):
        server, swarm = self.start(round_seconds=3)
        harness.wait_for(lambda: len(self.replays(server)) >= 2, "a second round")
        self.assert_played_cleanly(swarm.stop())
        self.assertEqual(server.stop(), 0)
        replays = self.replays(server)
        self.assertEqual(self.sim("verify", *replays).stdout.count("every hash agrees"),
                         len(replays))
        ticks = self.ticks(self.sim("trace", replays[0]))
        self.assertEqual(ticks[-1]["round"]["phase"], "over")
        self.assertGreater(len({snake["target"] for tick in ticks for snake in tick["snakes"]
                                if snake["name"].startswith("Zoë")}), 6)

    def test_killed_server_leaves_a_replay_that_traces(self):
        server, _ = self.start(mode="waves")
        harness.wait_for(lambda: self.replays(server), "a replay")
        server.stop(signal.SIGKILL)
        traced = self.sim("trace", self.replays(server)[0])
        self.assertGreaterEqual(len(self.ticks(traced)), 120)
        self.assertIn("cut short", traced.stderr)
