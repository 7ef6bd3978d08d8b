"""The real server with a room too costly to run, too little memory, and a class at one address."""

import resource
import unittest

import harness

PUPILS = 30


class Load(harness.TestCase):
    def test_a_crowded_room_seats_fewer_bots_and_its_neighbour_plays_on(self):
        server = self.server(settings={"room.crowd.seats": 2048, "room.crowd.bots": 2048,
                                       "room.crowd.area_per_seat": 1000})
        neighbour = self.swarm(server.address)
        server.wait_for_players(1)
        inside = self.swarm(server.address, "--room", "crowd")
        server.wait_for_log(r"over its budget, and seats fewer bots.*crowd")
        server.wait_for_ticks(60)
        self.assertGreater(server.metrics()["ratsnake_bots_withheld"], 0)
        self.assert_played_cleanly(neighbour.stop())
        self.assert_played_cleanly(inside.stop())

    @unittest.skipIf(harness.SANITIZED, "the sanitizers need all of the address space")
    def test_a_room_that_does_not_fit_in_memory_is_refused(self):
        server = self.server(settings={"room.huge.seats": 4096, "room.huge.max_length": 11000})
        neighbour = self.swarm(server.address)
        server.wait_for_players(1)
        with open(f"/proc/{server.process.pid}/statm") as sizes:
            limit = int(sizes.read().split()[0]) * resource.getpagesize() + (20 << 20)
        resource.prlimit(server.process.pid, resource.RLIMIT_AS, (limit, limit))
        refused = self.swarm(server.address, "--room", "huge", seconds=0.2).wait()
        self.assertIn("too little memory", refused["errors"])
        server.wait_for_log(r"not enough memory for a room.*huge")
        self.assert_played_cleanly(neighbour.stop())

    @unittest.skipIf(harness.SANITIZED, "the sanitizers need all of the address space")
    def test_a_thread_that_cannot_start_is_named_as_the_cause(self):
        no_room_for_a_stack = 'ulimit -s 1000000 && ulimit -v 500000 && exec "$@"'
        server = harness.Server(self.folder(), wrapper=("sh", "-c", no_room_for_a_stack, "sh"))
        self.addCleanup(server.process.kill)
        self.assertEqual(server.wait(), 1)
        self.assertIn("cannot start a thread", server.log)

    def test_a_class_whose_games_crash_twice_gets_in_again_each_time(self):
        server = self.server(settings={"server.max_per_address": None, "rules.bots": 0})
        for time in range(1, 4):
            pupils = self.swarm(server.address, clients=PUPILS)
            harness.wait_for(lambda: pupils.process.poll() is not None or
                             server.metrics()["ratsnake_joins_total"] >= time * PUPILS, "joins")
            self.assertEqual(server.metrics()["ratsnake_joins_total"], time * PUPILS)
            pupils.process.kill()
            server.wait_for_ticks(75)
        self.assertEqual(server.metrics()["ratsnake_refusals_total"], 0)
