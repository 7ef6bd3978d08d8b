"""The admin routes, ctl, the health check and reloading."""

import json
import signal
import socket

import harness

READ_ROUTES = ["status", "rooms", "players", "leaderboard", "bans"]
WRITE_ROUTES = ["kick", "ban", "unban", "say", "reload", "drain"]
ODD_NAME = 'a"\\%s\'; {b}=1'


class Routes(harness.TestCase):
    def test_only_health_and_metrics_are_open(self):
        server = self.server()
        self.assertEqual((server.data_dir / "admin.token").stat().st_mode & 0o777, 0o600)
        for path in ("/healthz", "/metrics"):
            self.assertEqual(server.http("GET", path)[0], 200)
        for token in (None, "wrong", server.token[:-1], server.token + "0"):
            for method, names in (("GET", READ_ROUTES), ("POST", WRITE_ROUTES)):
                for name in names:
                    self.assertEqual(server.http(method, f"/v1/{name}", token=token)[0], 401)

    def test_a_bad_request_says_what_is_wrong(self):
        server = self.server()
        for path, body, status, phrase in [
                ("/v1/nothing", {}, 404, "route"),
                ("/v1/rooms", {}, 405, "GET"),
                ("/v1/kick", b"{", 400, "JSON"),
                ("/v1/kick", b"[" * 4000, 400, "JSON"),
                ("/v1/kick", b" " * 5000, 413, "4096"),
                ("/v1/kick", {}, 400, "exactly one"),
                ("/v1/kick", {"player": "a"}, 400, "takes id, name, identity, address"),
                ("/v1/drain", {"now": True}, 400, "takes none"),
                ("/v1/kick", {"id": None, "name": "a", "reason": None}, 404, "no such player"),
                ("/v1/kick", {"id": -1}, 400, "whole number"),
                ("/v1/kick", {"id": 7}, 404, "no such player"),
                ("/v1/ban", {"address": "nowhere"}, 400, "IPv4"),
                ("/v1/ban", {"identity": "abc"}, 400, "hex digits"),
                ("/v1/unban", {"name": ""}, 404, "no such ban"),
                ("/v1/say", {"text": "x" * 300}, 400, "255"),
                ("/v1/say", {"text": "hi", "room": "attic"}, 404, "no such room")]:
            with self.subTest(path=path, phrase=phrase):
                answer = server.post(path, body)
                self.assertEqual(answer[0], status)
                self.assertIn(phrase, answer[1]["error"])

    def test_ticks_go_on_while_http_clients_dawdle(self):
        server = self.server()
        swarm = self.swarm(server.address)
        server.wait_for_players(1)
        for start in (b"GET /met", b"POST /v1/say HTTP/1.1\r\nContent-Length: 99\r\n\r\n{",
                      b"GET /metrics HTTP/1.1\r\n\r\n" * 500):
            slow = socket.create_connection(("127.0.0.1", server.admin_port))
            self.addCleanup(slow.close)
            slow.sendall(start)
        server.wait_for_ticks(30)
        self.assertLess(server.metrics()["ratsnake_ticks_skipped_total"], 4 * 60)
        self.assert_played_cleanly(swarm.stop())

    def test_the_routes_come_back_after_more_connections_than_they_allow(self):
        server = self.server()
        crowd = [socket.create_connection(("127.0.0.1", server.admin_port)) for _ in range(128)]
        for connection in crowd:
            connection.sendall(b"GET /healthz HTTP/1.1\r\n\r\n")
            connection.recv(1000)
        server.process.send_signal(signal.SIGSTOP)  # so that it sees all of them go at once
        for connection in crowd:
            connection.close()
        server.process.send_signal(signal.SIGCONT)
        self.assertEqual(server.http("GET", "/healthz")[0], 200)

    def test_players_text_stays_text(self):
        server = self.server(settings={"log.format": "json"})
        self.swarm(server.address, "--name", ODD_NAME + "\n\x1b")
        self.assertEqual(server.wait_for_players(1)[0]["name"], ODD_NAME)
        server.wait_for_log("joined")
        joined = [line for line in map(json.loads, server.lines) if line["message"] == "joined"]
        self.assertEqual(joined[0]["name"], ODD_NAME)
        self.assertNotIn("{b}", server.http("GET", "/metrics")[1])


class Ctl(harness.TestCase):
    def ctl(self, server, *words):
        result = server.command("ctl", *words)
        self.assertEqual(result.returncode, 0, result.stderr)
        return result.stdout

    def test_kick_gives_its_reason_to_that_player_alone(self):
        server = self.server()
        kicked = self.swarm(server.address, "--name", ODD_NAME)
        other = self.swarm(server.address)
        server.wait_for_players(2)
        self.assertIn(ODD_NAME, self.ctl(server, "players"))
        self.assertIn("players: 2\n", self.ctl(server, "status"))
        self.ctl(server, "say", "mind", "your", "manners")
        self.ctl(server, "kick", ODD_NAME, "--reason", "too loud")
        self.assertIn("too loud", kicked.wait()["errors"])
        self.assert_played_cleanly(other.stop())
        server.wait_for_log(f"kicked name=.{{{len(json.dumps(ODD_NAME))}}} player=")
        self.assertIn('text="mind your manners"', server.log)

    def test_a_ban_on_an_ipv6_address_is_listed_kept_and_lifted(self):
        server = self.server()
        self.ctl(server, "ban", "2001:DB8:0:0::1")
        server.stop()
        server = self.server(data_dir=server.data_dir)
        self.assertEqual([(ban["address"], ban["identity"]) for ban in server.get("/v1/bans")],
                         [("2001:db8::1", "")])
        self.ctl(server, "unban", "2001:db8::0:1")
        self.assertEqual(server.get("/v1/bans"), [])

    def test_a_name_in_two_rooms_is_not_guessed_at(self):
        server = self.server(settings={"room.a.seats": 2, "room.b.seats": 2})
        for room in "ab":
            self.swarm(server.address, "--name", "Ada", "--room", room)
        server.wait_for_players(2)
        self.assertEqual(server.command("ctl", "kick", "ada").returncode, 1)
        self.ctl(server, "kick", "ada", "--room", "b")
        self.assertEqual(server.wait_for_players(1)[0]["room"], "a")

    def test_a_ban_outlasts_a_restart_until_it_is_lifted(self):
        server = self.server()
        swarm = self.swarm(server.address, "--name", "Ada")
        player = server.wait_for_players(1)[0]
        self.ctl(server, "ban", player["id"], "--with-address", "--reason", "cheating")
        self.assertIn("cheating", swarm.wait()["errors"])
        server.stop()

        server = self.server(data_dir=server.data_dir)
        bans = json.loads(self.ctl(server, "bans", "--json"))
        self.assertEqual({ban["identity"] + ban["address"] for ban in bans},
                         {player["identity"], "127.0.0.1"})
        self.assertIn("cheating", self.swarm(server.address).wait()["errors"])
        self.assertEqual(self.ctl(server, "unban", "Ada"), "unbanned: 2\n")
        self.assert_played_cleanly(self.swarm(server.address, seconds=0).wait())

    def test_players_who_stay_cannot_hold_up_a_drain(self):
        server = self.server(settings={"server.drain_seconds": 1, "rules.round_seconds": 3600})
        swarm = self.swarm(server.address)
        server.wait_for_players(1)
        self.ctl(server, "drain")
        self.assertEqual(server.wait(), 0)
        self.assertIn("closing", swarm.wait()["errors"])

    def test_the_health_check_passes_only_while_that_server_runs(self):
        server = self.server()
        self.assertEqual(server.command("--healthcheck").returncode, 0)
        with harness.udp_socket() as elsewhere:
            other = server.command("--healthcheck", "--port", elsewhere.getsockname()[1],
                                   "--set", f"admin.port={server.admin_port}")
        self.assertEqual(other.returncode, 1)
        server.process.send_signal(signal.SIGSTOP)
        self.assertEqual(server.command("--healthcheck").returncode, 1)
        server.process.send_signal(signal.SIGCONT)
        server.stop()
        self.assertEqual(server.command("--healthcheck").returncode, 1)


class Reload(harness.TestCase):
    def test_rules_change_at_the_next_round_and_a_bad_file_changes_nothing(self):
        config = self.folder() / "server.ini"
        config.write_text("[server]\nresults_seconds = 0\n[rules]\nround_seconds = 2\nseats = 4\n")
        server = self.server("--config", config)
        swarm = self.swarm(server.address)
        server.wait_for_players(1)

        config.write_text("[server]\nname = Broken\n[rules]\nseets = 5\n")
        status, answer = server.post("/v1/reload")
        self.assertEqual(status, 400)
        self.assertIn(f"{config}:4:", answer["error"])
        self.assertNotEqual(server.get("/v1/status")["name"], "Broken")

        config.write_text("[server]\nresults_seconds = 0\nrecord_megabytes = 5\n"
                          "[rules]\nseats = 6\n")
        server.process.send_signal(signal.SIGHUP)
        server.wait_for_log("only at a restart.*record_megabytes")
        room = harness.wait_for(
            lambda: [room for room in server.get("/v1/rooms") if room["seats"] == 6])[0]
        self.assertGreater(room["round"], 1)
        self.assert_played_cleanly(swarm.stop())

    def test_secrets_are_read_again_from_their_files(self):
        secret = self.folder() / "secret"
        secret.write_text("old\n")
        server = self.server(env={"RATSNAKE_SERVER_PASSWORD_FILE": str(secret),
                                  "RATSNAKE_ADMIN_TOKEN_FILE": str(secret)})
        secret.write_text("new\n")
        self.assertEqual(server.http("POST", "/v1/reload", token="old")[0], 200)
        self.assertEqual(server.http("GET", "/v1/rooms", token="old")[0], 401)
        self.assertIn("password", self.swarm(server.address, "--password", "old").wait()["errors"])
        self.assert_played_cleanly(
            self.swarm(server.address, "--password", "new", seconds=0).wait())
