"""The server's life in an Agones fleet, against a stand-in for the sidecar."""

import harness
from harness import wait_for
from sidecar import Sidecar


class AgonesTest(harness.TestCase):
    def join_fleet(self, settings=None, late=False, **options):
        self.sidecar = Sidecar(**options)
        self.addCleanup(self.sidecar.stop)
        if not late:
            self.sidecar.start()
        return self.server(env=self.sidecar.env, settings={
            "rules.bots": 0, "server.max_players": 11, **(settings or {})})

    def wait_for_states(self, *states):
        wait_for(lambda: self.sidecar.states[1:] == list(states), f"the states {states}")

    def wait_for_counter(self, count, capacity):
        wait_for(lambda: self.sidecar.counters["players"] == (count, capacity), "the counter")

    def test_a_server_is_allocated_while_people_play_and_ready_otherwise(self):
        server = self.join_fleet({"rules.bots": 4})
        self.wait_for_states("Ready")
        self.assertEqual(self.sidecar.counters["players"], (0, 11))
        self.assertEqual(self.sidecar.annotations, {"fingerprint": server.invite.split("/")[1]})

        swarm = self.swarm(server.address, clients=3)
        self.wait_for_states("Ready", "Allocated")
        self.wait_for_counter(3, 11)
        self.assert_played_cleanly(swarm.stop())
        self.wait_for_states("Ready", "Allocated", "Ready")
        self.wait_for_counter(0, 11)

        wait_for(lambda: self.sidecar.count("/health") >= 2, "another health ping")
        self.assertEqual({status for _, status in self.sidecar.calls}, {200})

    def test_a_drain_shows_no_free_place_and_ends_in_a_shutdown(self):
        server = self.join_fleet()
        swarm = self.swarm(server.address, clients=2)
        self.wait_for_counter(2, 11)
        self.wait_for_states("Ready", "Allocated")
        server.post("/v1/drain")
        self.wait_for_counter(2, 2)
        self.assertEqual(self.sidecar.states[-1], "Allocated")
        swarm.stop()
        self.assertEqual(server.wait(), 0)
        self.assertEqual(self.sidecar.states[1:], ["Ready", "Allocated", "Shutdown"])

    def test_a_sidecar_that_starts_late_is_told_everything(self):
        server = self.join_fleet(late=True)
        self.swarm(server.address, clients=2)
        server.wait_for_players(2)
        server.wait_for_log("waiting for the Agones sidecar")
        self.sidecar.start()
        self.wait_for_states("Ready", "Allocated")
        self.wait_for_counter(2, 11)

    def test_a_sidecar_that_hangs_stops_neither_play_nor_a_shutdown(self):
        server = self.join_fleet()
        self.wait_for_states("Ready")
        self.sidecar.responsive.clear()
        swarm = self.swarm(server.address)
        wait_for(lambda: self.sidecar.held > 0, "a call to hang")
        server.wait_for_ticks(60)
        self.assert_played_cleanly(swarm.stop())
        self.assertEqual(server.stop(), 0)
        self.assertIn("did not confirm the shutdown", server.log)

    def test_a_fleet_without_the_counter_works_and_is_warned_once(self):
        server = self.join_fleet(counters=())
        self.swarm(server.address)
        self.wait_for_states("Ready", "Allocated")
        wait_for(lambda: self.sidecar.count("/v1beta1/counters/players") >= 2, "another try")
        server.stop()
        self.assertEqual(server.log.count("counter not found"), 1, server.log)

    def test_an_allocation_that_nobody_takes_up_is_given_back(self):
        self.join_fleet({"server.claim_seconds": 1})
        self.wait_for_states("Ready")
        self.sidecar.states.append("Allocated")
        self.wait_for_states("Ready", "Allocated", "Ready")

    def test_an_allocation_is_kept_while_its_player_may_still_come(self):
        self.join_fleet({"server.claim_seconds": 3600})
        self.wait_for_states("Ready")
        self.sidecar.states.append("Allocated")
        wait_for(lambda: self.sidecar.count("/gameserver") >= 2, "the server to see it twice")
        self.assertEqual(self.sidecar.count("/ready"), 1)

    def test_calls_to_this_machine_go_through_no_proxy(self):
        sidecar, proxy = Sidecar(), Sidecar()
        for stand_in in sidecar, proxy:
            self.addCleanup(stand_in.stop)
            stand_in.start()
        url = f"http://127.0.0.1:{proxy.server_port}"
        server = self.server(env={**sidecar.env, "http_proxy": url, "all_proxy": url,
                                  "no_proxy": "", "NO_PROXY": ""})
        wait_for(lambda: "Ready" in sidecar.states or proxy.calls, "a call")
        self.assertEqual(server.command("ctl", "status").returncode, 0)
        self.assertEqual(proxy.calls, [])

    def test_a_bad_sidecar_port_stops_start_up_and_is_named(self):
        result = harness.run("ratsnake-server", "--bind", "127.0.0.1", "--port", 0, "--data-dir",
                             self.folder(), "--set", "admin.enabled=off",
                             env={"AGONES_SDK_HTTP_PORT": "soon"})
        self.assertNotEqual(result.returncode, 0)
        self.assertIn("AGONES_SDK_HTTP_PORT", result.stderr)
