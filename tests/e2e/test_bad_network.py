"""The real programs, through a relay with 100 ms of round trip, 10 ms of jitter and 2% loss."""

import desktop
import harness
from relay import Relay

# Mice that never notice a head are caught soon, even by a game that draws few frames.
EASY_HUNT = {"rules.bots": 0, "rules.seats": 4, "rules.hunger_seconds": 300,
             "rules.shield_seconds": 0, "rules.mouse_awareness_min": 1,
             "rules.mouse_awareness_max": 1}


class BadNetwork(desktop.TestCase):
    def setUp(self):
        super().setUp()
        self.host = self.server(settings=EASY_HUNT)
        self.relay = Relay(self.host.port, rtt=0.1, jitter=0.01, loss=0.02)
        self.addCleanup(self.relay.close)

    def cut_for(self, ticks):
        self.relay.cut = True
        self.host.wait_for_ticks(ticks)
        self.relay.cut = False

    def cut_until_noticed(self, game):
        """The game does not count its own stalls as silence, so no fixed time is enough."""
        self.relay.cut = True
        self.host.wait_for_ticks(240)
        harness.wait_for(lambda: "stopped answering" in game.errors, "the game to notice")
        self.relay.cut = False

    def wait_for_score_above(self, score):
        def scorer():
            return next((player for player in self.host.get("/v1/players")
                         if player["score"] > score), None)
        return harness.wait_for(scorer, f"a score above {score}")

    def wait_for_resume(self, earlier):
        harness.wait_for(lambda: self.resumes() > earlier, "the player to come back")

    def resumes(self):
        return self.host.metrics()["ratsnake_resumes_total"]

    def test_a_swarm_plays_through_a_two_second_outage_on_the_same_connections(self):
        swarm = self.swarm(self.relay.address, clients=4)
        self.host.wait_for_players(4)
        self.host.wait_for_ticks(30)
        self.cut_for(120)
        self.wait_for_score_above(max(player["score"] for player in self.host.get("/v1/players")))
        self.assert_played_cleanly(swarm.stop())
        self.assertEqual(self.resumes(), 0)
        self.assertGreater(self.relay.dropped, 100)

    def test_the_game_gets_its_seat_and_score_back_after_an_outage_and_a_change_of_port(self):
        game = self.game(self.relay.address, "--name", "Ada", "--autopilot")
        before = self.wait_for_score_above(0)
        for trouble in (lambda: self.cut_until_noticed(game), self.relay.change_ports):
            earlier = self.resumes()
            trouble()
            self.wait_for_resume(earlier)
            (after,) = self.host.get("/v1/players")
            self.assertEqual((after["id"], after["name"]), (before["id"], "Ada"))
            self.assertGreaterEqual(after["score"], before["score"])
        self.wait_for_score_above(after["score"])
