"""An operator runs a community: a troll, a whitelist, a final, a backup and an upgrade."""

import csv
import io
import json
import re
import signal
import socket
import subprocess

import desktop
import harness
from harness import wait_for

SHORT = {"rules.round_seconds": 1, "rules.bots": 0, "server.results_seconds": 0}


def contents(folder):
    return {path: path.is_file() and path.read_bytes() for path in folder.rglob("*")}


class Case(harness.TestCase):
    def ctl(self, server, *words, status=0):
        result = server.command("ctl", *words)
        self.assertEqual(result.returncode, status, result.stderr)
        return result.stderr if status else result.stdout

    def listed(self, server, *words):
        return json.loads(self.ctl(server, *words, "--json"))

    def player(self, server, name, *arguments, **options):
        """A swarm of one, who is the same person each time."""
        self.keys = getattr(self, "keys", None) or self.folder()
        key = self.keys / name.encode().hex()
        return self.swarm(server.invite, "--name", name, "--identity", key, *arguments, **options)

    def refusal(self, server, name):
        report = self.player(server, name, seconds=0).wait()
        self.assertEqual(report["joined"], 0)
        return report["errors"]

    def restore(self, server, backup):
        return server.command("--restore", backup)


class Evening(desktop.TestCase, Case):
    def find_and_ban_a_troll_who_has_left(self, server):
        troll = self.player(server, "Mallory")
        [identity] = [player["identity"] for player in server.wait_for_players(1)]
        wait_for(lambda: server.get("/v1/leaderboard"), "the troll on the leaderboard")
        troll.stop()
        server.wait_for_players(0)
        self.assertRegex(server.log, rf"joined .*Mallory.* identity=\"?{identity}")
        [seen] = self.listed(server, "seen", "mall")
        self.assertEqual((seen["identity"], seen["address"]), (identity, "127.0.0.1"))
        self.ctl(server, "ban", "mallory", "--reason", "Spam")
        self.assertIn("Spam", self.refusal(server, "Mallory"))
        self.assertEqual(server.get("/v1/leaderboard"), [])

    def let_in_only_members(self, server, config):
        config.write_text("[server]\nwhitelist = on\n")
        self.ctl(server, "reload")
        told = re.search(r"identity is (\w+)", self.refusal(server, "Ada"))[1]
        self.ctl(server, "role", told, "moderator")
        self.assertIn("whitelist", self.refusal(server, "=Bo, \"1\""))
        self.ctl(server, "role", "=Bo, \"1\"", "member")
        self.assertEqual({role["name"]: role["role"] for role in self.listed(server, "roles")},
                         {"Ada": "moderator", "=Bo, \"1\"": "member"})

    def hold_a_final(self, server):
        self.assertIn("nobody is in", self.ctl(server, "start", "final", status=1))
        finalists = [self.player(server, name, "--room", "final") for name in ("Ada", "=Bo, \"1\"")]
        server.wait_for_players(2)
        server.wait_for_ticks(90)
        self.assertEqual([(room["waiting"], room["round"]) for room in server.get("/v1/rooms")],
                         [(True, 0)])
        self.ctl(server, "start", "final")
        server.wait_for_log('result saved .*room="?final')
        for finalist in finalists:
            self.assert_played_cleanly(finalist.stop())
        rows = list(csv.DictReader(io.StringIO(
            self.ctl(server, "results", "--room", "final", "--csv"))))
        self.assertEqual({row["name"] for row in rows}, {"Ada", "'=Bo, \"1\""})
        as_json = self.listed(server, "results", "--room", "final")
        self.assertEqual([(row["identity"], row["score"]) for row in rows],
                         [(row["identity"], str(row["score"])) for row in as_json])
        self.assertEqual(list(rows[0]), list(as_json[0]))
        self.assertEqual(len(list(server.data_dir.glob("replays/*.rsr"))), 1)
        return as_json

    def test_a_troll_a_whitelist_a_final_a_backup_and_an_upgrade(self):
        config, backup = self.folder() / "server.ini", self.folder() / "my backup"
        config.write_text("")
        settings = {**SHORT, "room.final.start": "operator", "room.final.record": "on",
                    "server.on_sigterm": "drain"}
        server = self.server("--config", config, "--port", self.free_port(), settings=settings)
        self.find_and_ban_a_troll_who_has_left(server)
        self.let_in_only_members(server, config)
        final = self.hold_a_final(server)

        game = self.game(server.invite, "--name", "Cy", "--party", "new")
        game.wait_for_screen("Message")
        self.ctl(server, "role", "Cy", "member")
        game.quit()
        game = self.game(server.invite, "--name", "Cy", "--party", "new")
        game.wait_for_screen("Lobby")
        [before] = server.wait_for_players(1)
        self.assertIn(f"party {before['party']}\n", game.errors)

        self.ctl(server, "backup", backup)
        self.assertEqual(backup.stat().st_mode & 0o777, 0o600)
        self.assertEqual(server.stop(), 0)
        game.wait_for_screen("Waiting")
        moved = self.folder() / "new"
        self.assertEqual(harness.run("ratsnake-server", "--data-dir", moved, "--restore",
                                     backup).returncode, 0)
        upgraded = self.server("--config", config, "--port", server.port, data_dir=moved,
                               settings=settings)
        game.wait_for_screen("Lobby")
        [after] = upgraded.wait_for_players(1)
        self.assertEqual((after["identity"], after["party"]), (before["identity"], before["party"]))
        self.assertEqual(self.listed(upgraded, "results", "--room", "final"), final)
        self.assertIn("Spam", self.refusal(upgraded, "Mallory"))


class Order(Case):
    def test_ranges_mutes_and_roles_outlast_a_restart(self):
        server = self.server()
        ada = self.player(server, "Ada")
        server.wait_for_players(1)
        self.ctl(server, "mute", "Ada", "--seconds", 600)
        self.ctl(server, "ban", "2001:DB8::7/32")
        self.assertIn("range", self.ctl(server, "ban", "127.0.0.0/33", status=2))
        self.assertIn("moderator", self.ctl(server, "role", "Ada", "king", status=2))
        self.assertEqual(self.listed(server, "ban", "127.0.0.9/24")["kicked"], 1)
        self.assertIn("banned", ada.wait()["errors"])
        server.wait_for_log(r'muted .*name="?Ada.* by="?operator')
        server.stop()

        server = self.server(data_dir=server.data_dir)
        self.assertEqual([ban["address"] for ban in server.get("/v1/bans")],
                         ["127.0.0.0/24", "2001:db8::/32"])
        self.assertIn("banned", self.refusal(server, "Bo"))
        self.assertEqual(server.metrics()['ratsnake_reason_refusals_total{reason="banned"}'], 1)
        self.ctl(server, "unban", "127.0.0.0/24")
        [mute] = self.listed(server, "mutes")
        self.assertEqual(mute["expires_at"] - mute["created_at"], 600)
        self.assertRegex(self.ctl(server, "mutes"), r" \d{4}-\d\d-\d\dT")
        self.ctl(server, "unmute", "ada")
        self.assertEqual(server.get("/v1/mutes"), [])

    def test_a_name_that_two_have_had_is_not_guessed_at(self):
        server = self.server()
        for _ in range(2):
            self.swarm(server.address, "--name", "Ada", seconds=0).wait()
            server.wait_for_players(0)
        for command in ("ban", "Ada"), ("forget", "Ada"), ("role", "Ada", "member"):
            self.assertIn("several", self.ctl(server, *command, status=1))
        server.stop()
        server = self.server(data_dir=server.data_dir, settings={"server.seen_days": 0})
        self.assertEqual(server.get("/v1/seen"), [])

    def test_forget_leaves_no_byte_of_a_name_but_keeps_the_ban(self):
        server = self.server(settings={**SHORT, "server.record": "on"})
        players = [self.player(server, name) for name in ("Wilhelmina", "Bo")]
        wait_for(lambda: len(server.get("/v1/leaderboard")) == 2, "both on the leaderboard")
        self.ctl(server, "role", "Wilhelmina", "member")
        self.ctl(server, "ban", "Wilhelmina")
        remains = " ".join(self.listed(server, "forget", "wilhelmina")["remains"])
        for word in "ban", "replays", "log", "backups":
            self.assertIn(word, remains)
        players[1].stop()
        for path in server.data_dir.glob("ratsnake.db*"):
            self.assertNotIn(b"Wilhelmina", path.read_bytes(), path)
        self.assertEqual({row["name"] for row in server.get("/v1/results")}, {"Bo"})
        self.assertIn("no such player", self.ctl(server, "forget", "Wilhelmina", status=1))
        self.assertIn("banned", self.refusal(server, "Wilhelmina"))

    def test_a_swarm_opens_a_party_that_another_joins_by_its_link(self):
        server = self.server(settings=SHORT)
        first = self.swarm(server.address, "--party", "new", clients=3)
        [code] = {player["party"] for player in server.wait_for_players(3)}
        second = self.swarm(f"http://{server.address}/play?party={code.lower()}")
        server.wait_for_players(4)
        self.assertEqual([room["party"] for room in server.get("/v1/rooms")], [code])
        server.wait_for_log("result saved")
        self.assert_played_cleanly(second.stop())
        self.assertEqual(first.stop()["errors"], f"party {code}\n")
        self.assertEqual({row["ranked"] for row in server.get("/v1/results")}, {False})
        self.assertEqual(server.get("/v1/leaderboard"), [])
        self.assertIn("No party has that code",
                      self.swarm(server.address, "--party", "ZZZZZZ").wait()["errors"])
        self.assertEqual(harness.run("ratsnake-swarm", server.address, "--party",
                                     "O0O0O0").returncode, 2)

    def test_sigterm_can_drain_and_a_second_one_stops(self):
        server = self.server(settings={"server.on_sigterm": "drain"})
        self.swarm(server.address)
        server.wait_for_players(1)
        server.process.send_signal(signal.SIGTERM)
        server.wait_for_log("draining")
        server.wait_for_ticks(30)
        self.assertEqual(len(server.get("/v1/players")), 1)
        self.assertEqual(server.stop(), 0)


class Backups(Case):
    def test_a_backup_goes_through_pipes_and_a_bad_one_touches_nothing(self):
        server = self.server()
        self.ctl(server, "ban", "192.0.2.1")
        program = [harness.program("ratsnake-server"), *server.arguments]
        good = subprocess.check_output([*program, "ctl", "backup", "-"], env=harness.environment())
        self.ctl(server, "ban", "192.0.2.2")
        file = self.folder() / "backup"
        file.write_bytes(good)
        refused = self.restore(server, file)
        self.assertEqual((refused.returncode, "stop it first" in refused.stderr), (1, True))
        server.stop(signal.SIGKILL)

        before = contents(server.data_dir)
        for bad in b"", b"text", good[:-1], good + b"\n", good.replace(b"192.0.2.1", b"192.0.2.3"):
            file.write_bytes(bad)
            self.assertEqual(self.restore(server, file).returncode, 2)
            self.assertEqual(contents(server.data_dir), before)
        # Like another user's file, a socket can be read as standard input but not opened anew.
        ours, theirs = socket.socketpair()
        with ours, theirs, subprocess.Popen(
                [*program, "--restore", "-"], stdin=theirs, stdout=subprocess.DEVNULL,
                env=harness.environment()) as restoring:
            theirs.close()
            ours.sendall(good)
            ours.shutdown(socket.SHUT_WR)
        self.assertEqual(restoring.returncode, 0)
        [kept] = server.data_dir.glob("before-restore.*")
        self.assertEqual((kept / "ratsnake.db-wal").read_bytes(),
                         before[server.data_dir / "ratsnake.db-wal"])
        restored = self.server(data_dir=server.data_dir)
        self.assertEqual([ban["address"] for ban in restored.get("/v1/bans")], ["192.0.2.1"])

    def test_a_key_file_keeps_the_invite_across_data_directories(self):
        key = self.folder() / "key"
        first, second = (self.server(settings={"server.key_file": key}) for _ in range(2))
        self.assertEqual(first.invite.split("/")[1], second.invite.split("/")[1])
        self.assertFalse((first.data_dir / "server.key").exists())
        backup = self.folder() / "backup"
        self.ctl(first, "backup", backup)
        first.stop()
        secret = key.read_text()
        key.write_text("not a key")
        self.assertIn("key_file", first.command().stderr)
        key.unlink()
        self.assertEqual(self.restore(first, backup).returncode, 0)
        self.assertEqual(key.read_text(), secret)
