"""The server's life in an Agones fleet, against a stand-in for the sidecar."""

import json
import re
import time
from concurrent.futures import ThreadPoolExecutor

import harness
import plain_yaml
import web_client as web
from cluster import Cluster
from harness import wait_for
from sidecar import FINGERPRINT, Sidecar

[ALLOCATION] = plain_yaml.load(harness.ROOT / "deploy/agones/allocation.yaml")
PATIENT = {"server.claim_seconds": 3600}


class InFleet(harness.TestCase):
    def join_fleet(self, settings=None, late=False, node=("127.0.0.1", 7000), **options):
        """The sidecar writes without delay, unless a test is about that."""
        self.sidecar = Sidecar(**{"delay": 0, **options})
        self.sidecar.schedule(*node)
        self.addCleanup(self.sidecar.stop)
        if not late:
            self.sidecar.start()
        return self.server(env=self.sidecar.env, settings={
            "rules.bots": 0, "server.max_players": 11, **(settings or {})})

    def wait_for_states(self, *states):
        wait_for(lambda: self.sidecar.states[1:] == list(states), f"the states {states}")

    def wait_for_counter(self, count, capacity):
        wait_for(lambda: self.sidecar.counters["players"] == (count, capacity), "the counter")


class Lifecycle(InFleet):
    def test_a_server_is_allocated_while_people_play_and_ready_otherwise(self):
        server = self.join_fleet({"rules.bots": 4}, delay=0.5)
        self.wait_for_states("Ready")
        self.assertEqual(self.sidecar.counters["players"], (0, 11))
        self.assertEqual(self.sidecar.annotations, {FINGERPRINT: server.invite.split("/")[1]})

        swarm = self.swarm(server.address, clients=3)
        self.wait_for_states("Ready", "Allocated")
        self.wait_for_counter(3, 11)
        self.assert_played_cleanly(swarm.stop())
        self.wait_for_states("Ready", "Allocated", "Ready")
        self.wait_for_counter(0, 11)

        wait_for(lambda: self.sidecar.count("/health") >= 2, "another health ping")
        self.assertEqual({status for _, _, status in self.sidecar.calls}, {200})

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
        self.wait_for_states("Ready", "Allocated", "Shutdown")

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

    def test_a_slow_answer_does_not_put_off_the_next_health_ping(self):
        """A ping and one other call take up all of the 2 s between two pings."""
        self.join_fleet(late=True)
        self.sidecar.on_call = lambda path: time.sleep(1.05)
        self.sidecar.start()
        wait_for(lambda: self.sidecar.count("/health") >= 2, "a second ping")
        self.assertIn("/health", [path for _, path, _ in self.sidecar.calls[1:3]])

    def test_a_fleet_without_the_counter_works_and_is_warned_once(self):
        server = self.join_fleet(counters=())
        self.swarm(server.address)
        self.wait_for_states("Ready", "Allocated")
        wait_for(lambda: self.sidecar.count("/v1beta1/counters/players") >= 2, "another try")
        server.stop()
        self.assertEqual(server.log.count("counter not found"), 1, server.log)

    def test_a_counter_that_cannot_be_written_keeps_no_server_allocated(self):
        self.join_fleet({"server.claim_seconds": 1})
        self.wait_for_states("Ready")
        answer = self.sidecar.answer
        self.sidecar.answer = lambda method, *rest: (
            (500, {}) if method == "PATCH" else answer(method, *rest))
        self.sidecar.allocate()
        self.wait_for_states("Ready", "Allocated", "Ready")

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


class Address(InFleet):
    def assert_found_at(self, server, address, port, offered):
        invite = f"{address}:{port}/{self.sidecar.annotations[FINGERPRINT]}"

        # A server whose first call to the sidecar timed out has given out its own address first.
        if "Agones has named no address yet" in server.log:
            server.invite = server.wait_for_log(r"(?s)invite .*invite (\S+)")[1]
        self.assertEqual((server.invite, server.get("/v1/status")["invite"]), (invite, invite))
        server.wait_for_log(re.escape(f" http://{address}:{port}/"))
        about = json.loads(web.get(server.port, "/connect").body)
        self.assertEqual((about["invite"], about["webrtc"]["addresses"], about["webrtc"]["port"]),
                         (invite, [offered], port))

    def test_a_server_is_found_where_its_game_server_says(self):
        for node, address in [(("192.0.2.8", 7123), "192.0.2.8"),
                              (("node.invalid", 7123, "192.0.2.8"), "node.invalid"),
                              (("2001:db8::8", 7123, "192.0.2.8"), "192.0.2.8")]:
            with self.subTest(node):
                server = self.join_fleet(node=node)
                wait_for(lambda: FINGERPRINT in self.sidecar.annotations, "the fingerprint")
                self.assert_found_at(server, address, 7123, "192.0.2.8")

    def test_the_operators_address_comes_first(self):
        server = self.join_fleet({"server.public_address": "192.0.2.9:7999"},
                                 node=("192.0.2.8", 7123, "192.0.2.8"))
        self.wait_for_states("Ready")
        self.assert_found_at(server, "192.0.2.9", 7999, "192.0.2.9")


class Allocations(InFleet):
    def test_ten_allocations_for_twelve_free_places_seat_ten(self):
        cluster = Cluster(self)
        servers = cluster.add_servers(3, {"server.max_players": 4, **PATIENT})

        def find_place(number):
            while (status := cluster.allocate(ALLOCATION))["state"] != "Allocated":
                pass
            invite = (f"{status['address']}:{status['ports'][0]['port']}/"
                      f"{status['metadata']['annotations'][FINGERPRINT]}")
            return invite, self.swarm(invite) if number % 2 == 0 else None

        # Half of them arrive while the others are allocated, and half only afterward.
        with ThreadPoolExecutor(10) as pool:
            places = list(pool.map(find_place, range(10)))
        swarms = [swarm or self.swarm(invite) for invite, swarm in places]
        wait_for(lambda: sum(len(server.get("/v1/players")) for server in servers) == 10, "ten")
        for server in servers:
            self.sidecar = server.sidecar
            self.wait_for_counter(len(server.get("/v1/players")), 4)
        self.assertIn("UnAllocated", cluster.outcomes)
        for swarm in swarms:
            self.assert_played_cleanly(swarm.stop())

    def test_an_arrival_takes_one_promised_place_and_leaves_the_others_held(self):
        server = self.join_fleet(PATIENT)
        self.wait_for_states("Ready")
        self.sidecar.allocate(increment=4)
        swarm = self.swarm(server.address)
        server.wait_for_players(1)
        self.sidecar.wait_for_looks(5)
        self.assertEqual(self.sidecar.counters["players"], (4, 11))
        swarm.stop()
        self.wait_for_counter(3, 11)
        self.sidecar.wait_for_looks(2)
        self.assertEqual(self.sidecar.count("/ready"), 1)

    def test_places_that_nobody_claims_are_given_back_and_then_the_server(self):
        self.join_fleet({"server.claim_seconds": 1})
        self.wait_for_states("Ready")
        self.sidecar.allocate(increment=4)
        self.wait_for_states("Ready", "Allocated", "Ready")
        self.wait_for_counter(0, 11)

    def test_a_server_that_is_allocated_again_stays_though_its_last_player_leaves(self):
        server = self.join_fleet(PATIENT, counters=())
        swarm = self.swarm(server.address)
        self.wait_for_states("Ready", "Allocated")
        self.sidecar.wait_for_looks(2)
        self.sidecar.allocate()
        swarm.interrupt()
        self.sidecar.wait_for_looks(4)
        self.assertEqual(self.sidecar.count("/ready"), 1)

        self.assert_played_cleanly(self.swarm(server.address, seconds=1).wait())
        self.wait_for_states("Ready", "Allocated", "Ready")

    def test_its_own_allocation_promises_nothing_though_the_sidecar_is_slow_to_answer(self):
        server = self.join_fleet(PATIENT)
        self.sidecar.on_call = lambda path: time.sleep(0.7 if path == "/allocate" else 0)
        swarm = self.swarm(server.address)
        self.wait_for_states("Ready", "Allocated")
        swarm.stop()
        self.wait_for_states("Ready", "Allocated", "Ready")

    def test_ready_overwrites_no_allocation(self):
        server = self.join_fleet(PATIENT, delay=0.5)
        swarm = self.swarm(server.address)
        self.wait_for_states("Ready", "Allocated")
        counters = []

        def overtake(path):
            if path == "/ready":
                counters.append(self.sidecar.counters["players"])
                self.sidecar.writes.clear()
                self.sidecar.allocate()

        # It asks only once allocators see no place here, and takes that back if one comes anyway.
        self.sidecar.on_call = overtake
        swarm.stop()
        wait_for(lambda: self.sidecar.count("/allocate") == 2, "the server to take it back")
        self.sidecar.writes.set()
        self.wait_for_counter(1, 11)
        self.sidecar.wait_for_looks(3)
        self.assertEqual((counters, self.sidecar.states[1:]), ([(0, 0)], ["Ready", "Allocated"]))
