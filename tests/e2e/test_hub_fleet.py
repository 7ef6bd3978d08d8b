"""A real hub and real servers in an Agones fleet, against stand-ins for Agones."""

import community
from cluster import FLEET, Cluster
from harness import wait_for
from sidecar import Sidecar


class HubFleet(community.TestCase):
    def start_hub(self):
        self.cluster = Cluster(self)
        self.options = {"env": self.cluster.env, "settings": {
            "hub.agones_fleet": FLEET, "hub.agones_account": self.cluster.account}}
        self.the_hub = self.hub(**self.options)
        return self.the_hub

    def settings(self):
        """With four places, the hub wants one free, and lets a server go when two are elsewhere."""
        return {"hub.url": self.the_hub.url, "hub.token": community.TOKEN,
                "server.max_players": 4, "server.claim_seconds": 1}

    def add_servers(self, count):
        return self.cluster.add_servers(count, self.settings(), delay=0)

    def allocations(self):
        return self.cluster.outcomes.count("Allocated")

    def wait_until_idle(self, server, allocations):
        """After an allocation that nobody takes up, and for long enough to have asked the hub."""
        wait_for(lambda: server.sidecar.written.count((1, 4)) == allocations, "it to count")
        wait_for(lambda: server.sidecar.counters["players"][0] == 0, "it to lapse")
        server.sidecar.wait_for_looks(4)

    def test_the_hub_asks_until_it_has_a_server_and_sends_nobody_to_a_ready_one(self):
        hub = self.start_hub()
        cluster = self.cluster
        wait_for(lambda: "UnAllocated" in cluster.outcomes, "a request to the empty fleet")
        cluster.token = "one that the hub does not have yet"
        servers = self.add_servers(2)
        wait_for(lambda: hub.metrics()["ratsnake_hub_standby"] == 2, "both to report")
        hub.wait_for_log("401: Unauthorized")
        self.assertEqual((hub.play()[0], hub.servers()), (503, []))

        cluster.contention = 1
        cluster.replace_token()
        hub.wait_for_servers(1)
        self.assertEqual(cluster.outcomes[-2:], ["Contention", "Allocated"])
        self.assertEqual(hub.play()[1]["invite"], servers[0].invite)
        self.assertEqual((servers[1].sidecar.states[-1], cluster.largest_batch), ("Ready", 1))
        hub.wait_for_log("allocated a server")
        metrics = hub.metrics()
        self.assertEqual((metrics["ratsnake_hub_allocations_total"],
                          metrics["ratsnake_hub_allocation_failures_total"]),
                         (1, len(cluster.outcomes) - 1))

    def test_players_grow_the_fleet_one_at_a_time_and_promises_do_not(self):
        hub = self.start_hub()
        first, second, third = self.add_servers(3)
        hub.wait_for_servers(1)
        self.assertEqual([hub.play()[0] for _ in range(6)], [200] * 4 + [503] * 2)
        self.cluster.wait_for_batches(3)
        self.assertEqual(self.allocations(), 1)

        second.sidecar.fall_behind()
        swarm = self.swarm(first.invite, clients=4)
        wait_for(lambda: self.allocations() == 2, "one more")
        self.cluster.wait_for_batches(3)
        second.sidecar.fall_behind(False)
        hub.wait_for_servers(2)
        self.assertEqual(hub.play()[1]["invite"], second.invite)
        self.assertEqual((self.allocations(), third.sidecar.states[-1]), (2, "Ready"))
        self.assert_played_cleanly(swarm.stop())

    def test_an_idle_server_goes_back_with_the_hubs_leave_and_never_while_promised(self):
        hub = self.start_hub()
        [first] = self.add_servers(1)
        self.wait_until_idle(first, 1)
        self.assertEqual(first.sidecar.count("/ready"), 1, "it is the hub's only server")

        [second] = self.add_servers(1)
        self.assertEqual(hub.play()[1]["invite"], first.invite)
        swarm = self.swarm(second.invite)
        hub.wait_for_servers(2)
        first.sidecar.allocate()
        self.wait_until_idle(first, 2)
        self.assertEqual(first.sidecar.count("/ready"), 1, "a seat there is promised")

        swarm.stop()
        wait_for(lambda: second.sidecar.states[1:] == ["Ready", "Allocated", "Ready"], "its return")
        self.assertEqual([server["invite"] for server in hub.servers()], [first.invite])
        self.assertEqual(self.allocations(), 1)

        self.swarm(second.invite)
        self.kill(hub)
        hub = self.revive(hub, **self.options)
        wait_for(lambda: hub.metrics()["ratsnake_hub_members"] == 2, "both to report")
        first.sidecar.allocate()
        self.wait_until_idle(first, 3)
        self.assertEqual(first.sidecar.count("/ready"), 1, "a ticket may still be out")
        self.assertEqual((first.stop(), second.stop()), (0, 0))  # while their hub can take results

    def test_a_member_reports_only_its_nodes_address_and_needs_no_allocator(self):
        self.the_hub = hub = self.hub()
        sidecar = Sidecar(delay=0)
        self.addCleanup(sidecar.stop)
        sidecar.start()
        server = self.server(env=sidecar.env, settings=self.settings())
        server.wait_for_log("Agones has named no address yet")
        wait_for(lambda: "Ready" in sidecar.states, "Ready")
        self.assertEqual(hub.metrics()["ratsnake_hub_heartbeats_total"], 0)

        sidecar.schedule("192.0.2.8", 7123)
        invite = server.wait_for_log(r"invite (192\.0\.2\.8:7123/\w+)")[1]
        hub.wait_for_servers(1)
        self.assertEqual([each["invite"] for each in hub.get("/v1/servers")], [invite])
        self.assertEqual(hub.play()[1]["invite"], invite)
        offer = hub.call("GET", "/connect?server=192.0.2.8:7123")[1]["webrtc"]
        self.assertEqual((offer["addresses"], offer["port"]), (["192.0.2.8"], 7123))
        self.swarm(server.address)
        wait_for(lambda: sidecar.states[-1] == "Allocated", "its player to allocate it")
