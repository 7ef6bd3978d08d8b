"""The data directory: what it keeps, and what happens when it fails."""

import contextlib
import os
import random
import re
import resource
import shutil
import signal
import sqlite3
import subprocess
import time

import harness

SHORT_ROUNDS = {"rules.round_seconds": 1, "server.results_seconds": 0, "server.record": "on"}


def rows(data_dir, sql):
    with contextlib.closing(sqlite3.connect(data_dir / "ratsnake.db")) as database, database:
        return database.execute(sql).fetchall()


class Data(harness.TestCase):
    def play_and_kill(self, data_dir, delay):
        """Returns the rounds that were logged as saved."""
        server = self.server(data_dir=data_dir,
                             settings={**SHORT_ROUNDS, "room.long.round_seconds": 600})
        swarms = [self.swarm(server.address), self.swarm(server.address, "--room", "long")]
        server.wait_for_log("result saved")
        harness.wait_for(lambda: list(data_dir.glob("replays/*long.rsr")), "an unfinished replay")
        time.sleep(delay)
        server.stop(signal.SIGKILL)
        for swarm in swarms:
            self.end_process(swarm.process)
        return set(map(int, re.findall(r"result saved round=(\d+)", server.log)))

    def test_after_kill_9_every_saved_result_is_there_and_the_replays_play(self):
        data_dir = self.folder()
        saved = set()
        for delay in (random.Random(9).random(), 0, 0.99):  # a round ends each second
            saved |= self.play_and_kill(data_dir, delay)

        self.assertEqual(rows(data_dir, "PRAGMA integrity_check"), [("ok",)])
        self.assertGreaterEqual(len(saved), 3)
        stored = {row[0] for row in rows(data_dir, "SELECT round_id FROM results")}
        self.assertLessEqual(saved, stored)
        for replay in data_dir.glob("replays/*.rsr"):
            played = harness.run("ratsnake-sim", "trace", replay)
            self.assertEqual(played.returncode, 0, played.stderr)
            self.assertIn("Swarm 1", played.stdout)
        self.assertIn("Swarm 1", [entry["name"] for entry in
                                  self.server(data_dir=data_dir).get("/v1/leaderboard")])

    def test_a_full_disk_stops_no_match_and_loses_no_result(self):
        server = self.server(settings=SHORT_ROUNDS)
        usual = resource.prlimit(server.process.pid, resource.RLIMIT_FSIZE)
        resource.prlimit(server.process.pid, resource.RLIMIT_FSIZE, (0, usual[1]))
        swarm = self.swarm(server.address)
        server.wait_for_log("cannot write to the database")
        server.wait_for_log("a replay was cut short")
        self.assertNotIn("result saved", server.log)
        resource.prlimit(server.process.pid, resource.RLIMIT_FSIZE, usual)
        self.assert_played_cleanly(swarm.stop())
        server.wait_for_log("result saved")
        self.assertEqual(server.stop(), 0)
        self.assertEqual(server.log.count("result saved"), server.log.count("round ended"))

    def test_a_score_is_saved_when_the_server_stops_in_the_middle_of_a_round(self):
        server = self.server(settings={"rules.bots": 0, "rules.seats": 8})
        self.swarm(server.address, clients=8)
        scorer = harness.wait_for(lambda: next(
            (player for player in server.get("/v1/players") if player["score"] > 0), None))
        self.assertEqual(server.stop(), 0)
        best = {entry["identity"]: entry["best_score"] for entry in
                self.server(data_dir=server.data_dir).get("/v1/leaderboard")}
        self.assertGreaterEqual(best[scorer["identity"]], scorer["score"])

    def test_the_stored_database_still_opens(self):
        data_dir = self.folder()
        shutil.copy(harness.ROOT / "tests/formats/server-1.db", data_dir / "ratsnake.db")
        server = self.server(data_dir=data_dir)
        self.assertRegex(server.log, "upgraded.* from_schema=1 .*\n.*ctl leaderboard --edition 1")
        self.assertRegex(server.command("ctl", "bans").stdout, " never ")
        self.assertEqual([(entry["mode"], entry["name"], entry["best_score"], entry["best_wave"])
                          for entry in server.get("/v1/leaderboard?edition=1")],
                         [("hunt", "Zoë", 20, 0), ("waves", "Swarm", 0, 1)])
        self.assertEqual(server.get("/v1/leaderboard"), [])
        self.assertIn("Zoë", server.command("ctl", "leaderboard", "--edition", 1).stdout)
        self.assertNotIn("Zoë", server.command("ctl", "leaderboard").stdout)
        for command, edition in ("leaderboard", 0), ("leaderboard", 99), ("bans", 1):
            refused = server.command("ctl", command, "--edition", edition)
            self.assertEqual(refused.returncode, 2)
            self.assertIn("edition", refused.stderr)
        self.assertEqual([(ban["address"], ban["identity"], ban["reason"])
                          for ban in server.get("/v1/bans")],
                         [("", "0123456789abcdef" * 2, ""), ("192.0.2.1", "", "spam")])
        self.assertEqual(server.stop(), 0)
        as_before = self.server(data_dir=data_dir, settings={"rules.edition": 1})
        self.assertEqual([entry["edition"] for entry in as_before.get("/v1/leaderboard")], [1, 1])

    def test_a_chosen_directory_that_is_unusable_is_named_with_the_uid(self):
        blocked = self.folder() / "file"
        blocked.touch()
        result = harness.run("ratsnake-server", "--bind", "127.0.0.1", "--port", 0,
                             "--set", "admin.port=0", "--data-dir", blocked / "data")
        self.assertEqual(result.returncode, 1)
        self.assertIn(f"uid {os.getuid()}", result.stderr)
        self.assertIn(str(blocked / "data"), result.stderr)

    def test_an_unusable_default_directory_does_not_stop_play(self):
        blocked = self.folder() / "file"
        blocked.touch()
        server = self.server(data_dir=None, settings=SHORT_ROUNDS,
                             env={"XDG_DATA_HOME": str(blocked)})
        self.assertIn("nothing will be kept", server.log)
        self.assertEqual(server.http("GET", "/v1/players", token=" ")[0], 401)
        self.assert_played_cleanly(self.swarm(server.address, seconds=0.2).wait())

    def test_servers_with_default_settings_run_side_by_side(self):
        home = {"XDG_DATA_HOME": str(self.folder())}
        servers = [self.server(data_dir=None, env=home,
                               settings={"admin.port": None, "server.name": name})
                   for name in ("one", "two")]
        self.assertNotEqual(servers[0].admin_port, servers[1].admin_port)
        for server, name in zip(servers, ("one", "two")):
            self.assert_played_cleanly(self.swarm(server.address, seconds=0).wait())
            status = harness.run("ratsnake-server", "--port", server.port, "ctl", "status",
                                 env=home)
            self.assertIn(f"name: {name}\n", status.stdout)


class Losses(harness.TestCase):
    """What is stored is not lost, and a failure does not pass for success."""

    def used_folder(self):
        server = self.server()
        server.stop()
        return server.data_dir

    def banned(self, data_dir):
        return [ban["address"] for ban in self.server(data_dir=data_dir).get("/v1/bans")]

    def test_a_default_directory_that_holds_anything_is_not_given_up(self):
        for name, spoil, cause in [
                ("ratsnake.db", lambda path: rows(path.parent, "PRAGMA user_version = 999"),
                 "newer"),
                ("ratsnake.db", lambda path: path.write_bytes(b"junk" * 99), "not a database"),
                ("server.key", lambda path: path.write_text("junk"), "damaged")]:
            home = self.folder()
            env = {"XDG_DATA_HOME": str(home)}
            self.server(data_dir=None, env=env).stop()
            spoil(home / "ratsnake/server" / name)
            server = harness.Server(None, env=env)
            self.addCleanup(server.process.kill)
            self.assertEqual(server.wait_for_log(f"nothing will be kept|{cause}")[0], cause)
            self.assertEqual(server.wait(), 1)

    def test_a_default_directory_behind_a_broken_link_is_not_given_up(self):
        home = self.folder()
        (home / "ratsnake").symlink_to(home / "not mounted/ratsnake")
        server = harness.Server(None, env={"XDG_DATA_HOME": str(home)})
        self.addCleanup(server.process.kill)
        self.assertEqual(server.wait_for_log("nothing will be kept|No such file")[0],
                         "No such file")
        self.assertEqual(server.wait(), 1)

    def test_a_ban_is_not_called_saved_while_the_database_is_away(self):
        server = self.server()
        database, aside = server.data_dir / "ratsnake.db", server.data_dir / "aside"
        database.rename(aside)
        self.assertEqual(server.post("/v1/ban", {"address": "192.0.2.1"})[0], 200)
        server.wait_for_log("cannot write to the database.*was moved")
        self.assertEqual(server.get("/v1/status")["unsaved_changes"], 1)
        aside.rename(database)
        self.assertEqual(server.stop(), 0)
        self.assertEqual(self.banned(server.data_dir), ["192.0.2.1"])

    def test_a_report_that_a_full_disk_swallows_is_a_failure(self):
        replay = harness.ROOT / "tests/formats/replay-1-hunt.rsr"
        for command in [("ratsnake-sim", "run", harness.ROOT / "examples/scenarios/first.ini"),
                        ("ratsnake-sim", "verify", replay),
                        ("ratsnake-swarm", self.server().address, "--seconds", "0", "--json")]:
            with self.subTest(command), open("/dev/full", "w") as full:
                done = subprocess.run([harness.program(command[0]), *command[1:]], stdout=full,
                                      stderr=subprocess.PIPE, text=True, timeout=harness.PATIENCE)
                self.assertEqual(done.returncode, 1)
                self.assertIn("cannot write the output", done.stderr)

    def test_what_the_server_makes_is_for_its_owner_alone(self):
        server = self.server(data_dir=self.folder() / "new", umask=0o022)
        for name in ".", "ratsnake.db", "ratsnake.db-wal", "server.key":
            self.assertEqual((server.data_dir / name).stat().st_mode & 0o077, 0, name)

    def test_a_read_only_database_is_reported_by_the_server_and_ctl_until_it_is_mended(self):
        data_dir = self.used_folder()
        (data_dir / "ratsnake.db").chmod(0o400)
        # Without its capabilities, root is bound by permissions like anybody else.
        wrapper = ["setpriv", "--bounding-set=-all", "--inh-caps=-all"] if os.getuid() == 0 else []
        server = self.server(data_dir=data_dir, wrapper=wrapper)
        self.assertIn("the database is read-only or damaged", server.log)
        result = server.command("ctl", "ban", "192.0.2.1")
        self.assertEqual(result.returncode, 1)
        self.assertRegex(result.stderr, "not on disk.*readonly")

        for path in data_dir.glob("ratsnake.db*"):
            path.chmod(0o600)
        harness.wait_for(lambda: server.get("/v1/status")["unsaved_changes"] == 0)
        server.stop(signal.SIGKILL)
        self.assertEqual(self.banned(data_dir), ["192.0.2.1"])

    def test_a_damaged_table_of_results_is_reported_and_holds_up_no_ban(self):
        data_dir = self.used_folder()
        [(page,)] = rows(data_dir, "SELECT rootpage FROM sqlite_master WHERE name = 'results'")
        [(page_size,)] = rows(data_dir, "PRAGMA page_size")
        with open(data_dir / "ratsnake.db", "r+b") as file:
            file.seek((page - 1) * page_size)
            file.write(b"\xff" * page_size)
        server = self.server(data_dir=data_dir, settings=SHORT_ROUNDS)
        at_start = server.log
        self.swarm(server.address)
        server.wait_for_log("cannot write to the database")
        result = server.command("ctl", "ban", "192.0.2.1")
        self.assertEqual(server.stop(), 1)
        self.assertEqual(self.banned(data_dir), ["192.0.2.1"])
        self.assertEqual((result.returncode, result.stderr), (0, "The change is on disk.\n"))
        self.assertIn("the database is read-only or damaged", at_start)

    def test_the_last_of_10001_bans_holds(self):
        data_dir = self.used_folder()
        rows(data_dir, "WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n"
                       " WHERE i < 10000) INSERT INTO bans"
                       " SELECT printf('%032x', i), '', '', 1, 0 FROM n")
        rows(data_dir, "INSERT INTO bans VALUES ('127.0.0.1', '', 'the last', 1, 0)")
        server = self.server(data_dir=data_dir)
        self.assertIn("the last", self.swarm(server.address, seconds=0).wait()["errors"])
        self.assertEqual(server.command("ctl", "ban", "192.0.2.1").returncode, 0)

    def test_a_second_server_leaves_the_first_ones_replay_alone(self):
        first = self.server(settings={"server.record": "on"})
        self.swarm(first.address)
        [part] = harness.wait_for(lambda: list(first.data_dir.glob("replays/*.rsr*")))
        with part.open("rb") as begun:
            harness.wait_for(lambda: begun.read(1), "its header, which is written under the lock")
        first.process.send_signal(signal.SIGSTOP)  # so that the replay is still new
        self.addCleanup(first.process.send_signal, signal.SIGCONT)
        self.server(data_dir=first.data_dir, settings={"server.record": "on"})
        first.process.send_signal(signal.SIGCONT)
        first.wait_for_ticks(2)
        self.assertEqual(first.stop(), 0)
        verdict = harness.run("ratsnake-sim", "verify", str(part).removesuffix(".part"))
        self.assertEqual(verdict.returncode, 0, verdict.stderr)
