"""Holds today's build to an earlier release, which scripts/check-compatibility has built.

What is expected comes from the release's own programs and files. Today's may offer more.
"""

import collections
import json
import os
import re
import shutil
import subprocess
from pathlib import Path
from unittest import mock

import community
import bots
import harness
from harness import wait_for

Build = collections.namedtuple("Build", "source binaries")
RELEASE = Path(os.environ["TEST_RELEASE_DIR"])
OLD = Build(RELEASE, RELEASE / "build/server-only")
NEW = Build(harness.ROOT, harness.BIN_DIR.parent)

SHORT_ROUNDS = {"rules.round_seconds": 1, "server.results_seconds": 0, "server.record": "on"}


def using(build):
    """Within this, the harness starts that build's programs."""
    return mock.patch.object(harness, "BIN_DIR", build.binaries / "bin")


def output(build, program, *arguments):
    with using(build):
        result = harness.run(program, *arguments)
    assert result.returncode == 0, f"{result.args}: {result.stdout[-2000:]}{result.stderr}"
    return result.stdout


def files(*patterns):
    found = sorted(path for pattern in patterns for path in RELEASE.glob(pattern))
    assert found, patterns
    return found


def leaves(value, path=""):
    """Every (path, value) of some JSON, as in (".snakes[0].x", 3)."""
    if isinstance(value, dict):
        return {leaf for key in value for leaf in leaves(value[key], f"{path}.{key}")}
    if isinstance(value, list):
        return {leaf for i, item in enumerate(value) for leaf in leaves(item, f"{path}[{i}]")}
    return {(path, value)}


def shape(value):
    """Every key of some JSON, with the type of its value."""
    return {(re.sub(r"\[\d+\]", "[]", path), "number" if type(leaf) in (int, float)
             else type(leaf).__name__) for path, leaf in leaves(value)}


def settings(text):
    """The (heading, line) pairs of printed settings."""
    return {(heading, line) for heading, body in re.findall(r"^\[(.*)\]\n([^[]*)", text, re.M)
            for line in body.splitlines() if line}


def reversals(degrees):
    """How often a left turn gave way to a right one, or the other way round."""
    lefts = [(b - a) % 360 < 180 for a, b in zip(degrees, degrees[1:]) if a != b]
    return sum(a != b for a, b in zip(lefts, lefts[1:]))


class Case(community.TestCase):
    def assert_kept(self, old, new):
        self.assertTrue(old)
        self.assertEqual(sorted(old - new, key=str)[:20], [], "the release had these")

    def assert_both_offer(self, find):
        self.assert_kept(find(OLD), find(NEW))

    def server_of(self, build, *arguments, **options):
        with using(build):
            return self.server(*arguments, **options)

    def swarm_of(self, build, *arguments, **options):
        with using(build):
            return self.swarm(*arguments, **options)


class Play(Case):
    def play(self, server_build, swarm_build, mode):
        server = self.server_of(server_build, settings={
            "rules.mode": mode, "rules.bots": 0, "rules.seats": 4, "server.password": "cheese"})
        swarm = self.swarm_of(swarm_build, server.invite, "--password", "cheese", clients=4)
        angles = collections.defaultdict(list)

        # A snake that nobody steers may turn toward one angle, but never back and forth.
        def somebody_has_steered_and_scored():
            self.assertIsNone(swarm.process.poll(), "the swarm gave up")
            players = server.get("/v1/players")
            for player in players:
                seen = angles[player["id"]]
                seen.append(player["angle"]) if player["alive"] else seen.clear()
            return len(players) == 4 and any(
                reversals(angles[player["id"]]) >= 3 and player["score"] > 0 for player in players)

        wait_for(somebody_has_steered_and_scored, "a player to steer and score")
        server.wait_for_ticks(30)
        report = swarm.stop()
        self.assert_played_cleanly(report)
        self.assertGreater(report["mice_eaten"], 0)
        self.assertEqual(server.metrics()["ratsnake_packets_malformed_total"], 0)

    def test_the_releases_swarm_plays_on_todays_server(self):
        for mode in "hunt", "waves":
            self.play(NEW, OLD, mode)

    def test_the_releases_swarm_is_not_stuck_in_a_lobby(self):
        server = self.server_of(NEW, settings={**SHORT_ROUNDS, "room.final.start": "ready"})
        swarm = self.swarm_of(OLD, server.invite, "--room", "final", clients=2)
        wait_for(lambda: server.log.count("result saved") >= 2, "two rounds")
        self.assert_played_cleanly(swarm.stop())

    def test_a_program_plays_on_the_releases_server_unmarked(self):
        server = self.server_of(OLD)
        swarm = self.swarm_of(NEW, server.invite, "--bot", bots.STARTERS["python"])
        self.assertFalse(server.wait_for_players(1)[0]["bot"])
        wait_for(lambda: server.get("/v1/players")[0]["score"] > 0, "a meal")
        self.assert_played_cleanly(swarm.stop())

    def test_the_releases_server_is_not_taken_to_have_opened_a_party(self):
        swarm = self.swarm_of(NEW, self.server_of(OLD).invite, "--party", "new")
        self.assertIn("too old for parties", swarm.wait()["errors"])

    def test_the_releases_swarm_gets_the_farewell_that_it_knows_from_a_draining_member(self):
        def causes_after_a_drain(server):
            swarm = self.swarm_of(OLD, server.invite, clients=2)
            server.wait_for_players(2)
            self.assertEqual(server.post("/v1/drain")[0], 200)
            report = swarm.wait()
            self.assertEqual((report["dropped"], report["decode_errors"]), (2, 0))
            return report["errors"]

        _, [member, _] = self.community(2, settings=SHORT_ROUNDS)
        self.assertEqual(causes_after_a_drain(member),
                         causes_after_a_drain(self.server_of(OLD, settings=SHORT_ROUNDS)))

    def test_todays_swarm_plays_on_the_releases_server(self):
        for mode in "hunt", "waves":
            self.play(OLD, NEW, mode)


class Files(Case):
    def assert_replay_is_the_same(self, replay):
        self.assertEqual(output(NEW, "ratsnake-sim", "verify", replay),
                         output(OLD, "ratsnake-sim", "verify", replay))
        self.assert_same_trace("trace", "--stream", replay)

    def assert_same_trace(self, *arguments):
        old, new = (output(build, "ratsnake-sim", *arguments).splitlines() for build in (OLD, NEW))
        self.assertTrue(old)
        self.assertEqual(len(old), len(new))
        for old_line, new_line in zip(old, new):
            if old_line != new_line:
                self.assert_kept(leaves(json.loads(old_line)), leaves(json.loads(new_line)))

    def test_a_data_directory_opens_with_its_key_token_results_bans_and_replays(self):
        writer = self.server_of(OLD, settings=SHORT_ROUNDS)
        swarm = self.swarm_of(OLD, writer.address, "--name", "Zoë", clients=2)
        wait_for(lambda: writer.log.count("result saved") >= 2, "two results")
        for ban in ({"name": "Zoë", "reason": "it's \"spam\"", "seconds": 3600},
                    {"address": "127.0.0.1"}):
            self.assertEqual(writer.post("/v1/ban", ban)[0], 200)
        swarm.stop()
        self.assertEqual(writer.stop(), 0)

        copy = shutil.copytree(writer.data_dir, self.folder() / "data")
        old = self.server_of(OLD, data_dir=writer.data_dir, settings=SHORT_ROUNDS)
        new = self.server_of(NEW, data_dir=copy, settings=SHORT_ROUNDS)
        self.assertEqual(new.invite.split("/")[1], writer.invite.split("/")[1])
        self.assertEqual(new.token, old.token)
        self.assert_kept(leaves(old.get("/v1/bans")), leaves(new.get("/v1/bans")))

        # The release's scores stay with its edition, and a banned player's come back with them.
        edition = old.get("/v1/leaderboard")[0].get("edition", 1)
        route = f"/v1/leaderboard?edition={edition}"
        [banned] = [ban["identity"] for ban in new.get("/v1/bans") if ban["identity"]]
        self.assertEqual(new.command("ctl", "unban", banned).returncode, 0)
        self.assert_kept(leaves(old.get(route)), leaves(new.get(route)))
        self.assertEqual(self.swarm_of(OLD, new.address, seconds=0).wait()["joined"], 0)
        self.assertEqual(new.post("/v1/unban", {"address": "127.0.0.1"})[0], 200)

        self.swarm_of(OLD, new.address)
        new.wait_for_log("result saved")
        replays = sorted(old.data_dir.glob("replays/*.rsr"))
        self.assertGreaterEqual(len(replays), 2)
        for replay in replays:
            kept = copy / "replays" / replay.name
            self.assertEqual(kept.read_bytes(), replay.read_bytes())
            self.assertIn("every hash agrees", output(NEW, "ratsnake-sim", "verify", kept))
            self.assert_replay_is_the_same(kept)

    def test_stored_replays_verify_and_show_the_same(self):
        for replay in files("tests/formats/*.rsr"):
            if "other-rules" not in replay.name:
                self.assert_replay_is_the_same(replay)
                continue
            # Release 1.0 said "ok" with no hash compared, which was wrong.
            self.assertIn("ok", output(NEW, "ratsnake-sim", "verify", "--integrity-only", replay))
            self.assert_same_trace("trace", "--stream", replay)

    def test_scenarios_pass_with_the_same_hashes(self):
        for scenario in files("tests/scenarios/**/*.ini", "examples/**/*.ini"):
            old, new = (re.search(r"ok: .*last hash \w+",
                                  output(build, "ratsnake-sim", "run", scenario))[0]
                        for build in (OLD, NEW))
            self.assertEqual(old, new, scenario)

    def test_the_examples_have_the_same_hash_on_every_tick(self):
        for scenario in files("examples/**/*.ini"):
            replay = self.folder() / "example.rsr"
            output(OLD, "ratsnake-sim", "run", "--record", replay, scenario)
            self.assertIn("every hash agrees", output(NEW, "ratsnake-sim", "verify", replay))
        self.assert_same_trace("run", "--trace", RELEASE / "examples/scenarios/first.ini")

    def test_config_files_give_the_same_settings(self):
        every_key = self.folder() / "every-key.ini"
        example = output(OLD, "ratsnake-server", "--example-config")
        every_key.write_text(re.sub(r"^;(?=\w+ =|\[)", "", example, flags=re.M))
        # A server plays the newest edition, which chooses the rules that a file leaves out.
        edition = re.search(r"^;edition = (\d+)", example, re.M)
        as_then = ("--set", f"rules.edition={edition[1] if edition else 1}")
        for config in os.devnull, every_key, *files("deploy/config/*.ini"):
            self.assert_both_offer(lambda build: settings(
                output(build, "ratsnake-server", "--config", config, "--print-config",
                       *(as_then if build is NEW and config != every_key else ()))))


class Library(Case):
    def compile_example(self, source, build):
        program = self.folder() / "example"
        subprocess.run(["cc", source, "-I", build.source / "shared/library/include", "-o", program,
                        "-L", build.binaries / "shared/library", "-lratsnake"], check=True)
        return program

    def printed_with(self, build, program):
        folder = build.binaries / "shared/library"
        options = {"env": {"LD_LIBRARY_PATH": str(folder)}, "text": True}
        self.assertIn(f"{folder}/libratsnake", subprocess.check_output(["ldd", program], **options))
        return subprocess.check_output([program], timeout=harness.PATIENCE, **options)

    def test_the_examples_print_the_same_whether_compiled_again_or_not(self):
        for source in files("examples/*/*.c"):
            old_program = self.compile_example(source, OLD)
            expected = self.printed_with(OLD, old_program)
            self.assertTrue(expected)
            self.assertEqual(self.printed_with(NEW, old_program), expected)
            self.assertEqual(self.printed_with(NEW, self.compile_example(source, NEW)), expected)

    def test_every_function_is_still_exported(self):
        self.assert_both_offer(lambda build: set(subprocess.check_output(
            ["nm", "--dynamic", "--defined-only", "--format=just-symbols",
             build.binaries / "shared/library/libratsnake.so"], text=True).split()))


class Names(Case):
    def test_every_flag_and_command_is_still_there(self):
        commands = re.findall(r"^  ([a-z]+)  ", output(OLD, "ratsnake-sim", "--help"), re.M)
        self.assertIn("verify", commands)
        for command in (["ratsnake-server"], ["ratsnake-swarm"],
                        *(["ratsnake-sim", name] for name in commands)):
            self.assert_both_offer(lambda build: set(
                re.findall(r"^  (--[\w-]+)", output(build, *command, "--help"), re.M)))

    def test_the_tools_reports_keep_their_keys(self):
        for command in (["netsim", "--clients", 2, "--seconds", 5], ["bench", "--ticks", 1],
                        ["balance", "--effort", 1, "--only", "catch_rates"]):
            self.assert_both_offer(lambda build: shape(
                json.loads(output(build, "ratsnake-sim", *command, "--json"))))

    def offered_by_a_busy_server(self, build):
        server = self.server_of(build, settings=SHORT_ROUNDS)
        swarm = self.swarm_of(build, server.address, "--name", "Ada", clients=2)
        server.wait_for_players(2)
        server.wait_for_log("result saved")
        offered = set()

        def note(source, answer):
            offered.update({(source,)} | {(source, *key) for key in shape(answer)})

        def post(route, **body):
            status, answer = server.post(route, body)
            note(f"{route} {status}", answer)

        post("/v1/ban", identity="ab" * 16, reason="spam", seconds=60)
        manual = (RELEASE / "docs/configuration.md").read_text()
        for route in re.findall(r"^\| `GET (/v1/\w+|/healthz)`", manual, re.M):
            note(route, wait_for(lambda: server.get(route), route))
        for route in "/v1/players?bots=on", "/v1/leaderboard?mode=hunt":
            note(route, server.get(route))
        with using(build):
            for command in "status", "rooms", "players", "leaderboard", "bans":
                note(command, json.loads(server.command("ctl", command, "--json").stdout))
            self.assertEqual(server.command("--healthcheck").returncode, 0)
        offered.update(re.findall(r"^# TYPE (.*)", server.http("GET", "/metrics")[1], re.M))
        offered.update(re.sub(r'version="[^"]*"', "version", name) for name in server.metrics())

        post("/v1/say", text="Hello")
        post("/v1/unban", identity="ab" * 16)
        post("/v1/kick", name="Ada 2", reason="Bye")
        post("/v1/ban", name="Ada", with_address=True)
        post("/v1/kick", id=9999)
        note("swarm", swarm.stop())
        post("/v1/reload")
        post("/v1/drain")
        self.assertEqual(server.wait(), 0)
        for route in re.findall(r"^\| `(?:GET|POST) (/v1/\w+)`", manual, re.M):
            self.assertTrue({(route,), (f"{route} 200",)} & offered, f"{route} was not tried")
        return offered

    def test_every_route_json_key_and_metric_is_still_there(self):
        self.assert_both_offer(self.offered_by_a_busy_server)
