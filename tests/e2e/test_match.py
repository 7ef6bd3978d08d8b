"""Real clients play on the real server."""

import signal

import harness


class Match(harness.TestCase):
    def test_sixteen_clients_play_for_ten_seconds_and_eat_mice(self):
        server = self.server(settings={"server.max_per_address": None})
        report = self.swarm(server.address, clients=16, seconds=10).wait()
        self.assert_played_cleanly(report)
        self.assertGreater(report["mice_eaten"], 0)
        self.assertGreater(report["snapshots_per_client_second"], 0)
        metrics = server.metrics()
        self.assertEqual(metrics["ratsnake_joins_total"], 16)
        self.assertEqual(metrics["ratsnake_packets_malformed_total"], 0)
        self.assertEqual(metrics["ratsnake_packets_over_limit_total"], 0)

    def test_players_come_and_go_and_bots_fill_the_default_room(self):
        server = self.server()
        first = self.swarm(server.address, "--name", "Ada")
        server.wait_for_players(1)
        harness.wait_for(lambda: server.get("/v1/rooms")[0]["bots"] > 0, "bots")
        second = self.swarm(server.invite, "--name", "Ada")
        names = {player["name"] for player in server.wait_for_players(2)}
        self.assertEqual(names, {"Ada", "Ada 2"})
        self.assert_played_cleanly(first.stop())
        self.assertEqual(server.wait_for_players(1)[0]["name"], "Ada 2")
        self.assert_played_cleanly(second.stop())
        self.assertNotIn("connection lost", server.log)

    def test_a_signal_tells_the_players_and_exits_with_0(self):
        for number in (signal.SIGTERM, signal.SIGINT):
            server = self.server()
            swarm = self.swarm(server.address, clients=2)
            server.wait_for_players(2)
            self.assertEqual(server.stop(number), 0)
            self.assertIn("shutting down", swarm.wait()["errors"])

    def test_an_invite_refuses_another_key(self):
        server = self.server()
        report = self.swarm(f"{server.address}/{'0' * 32}").wait()
        self.assertEqual((report["status"], report["joined"]), (1, 0))
        self.assertRegex(report["errors"], "key|invite")

    def test_the_key_outlasts_a_restart(self):
        first = self.server()
        first.stop()
        second = self.server(data_dir=first.data_dir,
                             settings={"server.public_address": "snakes.example:9"})
        self.assertEqual(second.invite, "snakes.example:9/" + first.invite.split("/")[1])
        self.assertEqual((first.data_dir / "server.key").stat().st_mode & 0o777, 0o600)
