"""Players find their matches through a real hub with three real servers."""

import http.server
import json
import re
import threading

import community
import desktop
import harness
import proxy

FULL = "Every server is full just now."
SHORT_ROUNDS = {"rules.mode": "hunt", "rules.round_seconds": 2, "rules.bots": 0,
                "server.results_seconds": 1}


def people(members):
    return [player for member in members for player in member.get("/v1/players")
            if player["connected"]]


class StandIn(http.server.HTTPServer):
    """Repeats what a real hub has answered to /v1/play, at a time that the test picks."""

    def __init__(self, test, status, answer, retry_after=0):
        class Visit(http.server.BaseHTTPRequestHandler):
            def reply(self, status, body):
                self.send_response_only(status)
                self.send_header("Retry-After", retry_after)
                self.end_headers()
                self.wfile.write(json.dumps(body).encode())

            def do_GET(self):
                self.reply(200, {"hub": True})

            def do_POST(self):
                self.rfile.read(int(self.headers["Content-Length"]))
                self.reply(status, answer)

        super().__init__(("127.0.0.1", 0), Visit)
        self.url = f"http://127.0.0.1:{self.server_port}/"
        threading.Thread(target=self.serve_forever, args=(0.02,), daemon=True).start()
        test.addCleanup(self.server_close)
        test.addCleanup(self.shutdown)


class TestCase(community.TestCase):
    def wait_for_people(self, members, count):
        harness.wait_for(lambda: len(people(members)) == count, f"{count} people")
        return people(members)

    def busiest(self, members):
        """Returns it, and the others."""
        first, *others = sorted(members, key=lambda member: -len(people([member])))
        return first, others

    def drain(self, member):
        self.assertEqual(member.post("/v1/drain")[0], 200)


class Swarms(TestCase):
    def test_twelve_fill_twelve_seats_and_the_next_is_told_to_wait(self):
        hub, members = self.community(settings={"server.max_players": 4, "rules.bots": 0})
        twelve = self.swarm(hub.url, "--join-rate", 10000, clients=12)
        hub.wait_for_players(12)
        self.assertEqual([len(people([member])) for member in members], [4, 4, 4])
        self.assertEqual([member.metrics()["ratsnake_joins_total"] for member in members], [4] * 3)
        self.assertFalse(any("refused" in member.log for member in members))

        def turned_away():
            return hub.metrics()['ratsnake_hub_plays_total{outcome="full"}']
        hasty = self.swarm(hub.url)
        harness.wait_for(lambda: turned_away() >= 2, "it to ask again")
        report = hasty.stop()
        self.assertEqual((report["status"], report["joined"]), (1, 0))
        self.assertIn(f"1 could not join: {FULL}", report["errors"])

        before = turned_away()
        self.swarm(hub.url)
        harness.wait_for(lambda: turned_away() > before, "one who is patient")
        self.assert_played_cleanly(twelve.stop())
        harness.wait_for(lambda: sum(member.metrics()["ratsnake_joins_total"]
                                     for member in members) == 13, "the one who waited")
        self.wait_for_people(members, 1)

    def test_a_swarm_gives_up_on_a_wait_that_is_too_long_and_says_why(self):
        hub, _ = self.community(1, settings={"server.max_players": 1})
        self.assertEqual(hub.play()[0], 200)
        full_hub = StandIn(self, *hub.play()[:2], retry_after=60)
        report = self.swarm(full_hub.url, clients=2).wait()
        self.assertEqual((report["status"], report["joined"]), (1, 0))
        self.assertIn(f"2 could not join: {FULL}", report["errors"])

    def test_a_swarm_takes_the_room_of_a_link(self):
        server = self.server(settings={"room.den.seats": 4})
        self.swarm(f"{server.address}/play?room=den")
        self.assertEqual(self.wait_for_people([server], 1)[0]["room"], "den")

    def test_a_browsers_links_lead_only_to_a_member_with_a_web_port(self):
        hub, [native] = self.community(1, settings={"web.enabled": "off"})
        other = self.member(hub)
        self.swarm(hub.url)
        native.wait_for_players(1)
        for link in "webrtc", "websocket":
            self.swarm(hub.url, "--link", link)
        other.wait_for_players(2)
        self.assertEqual(hub.metrics()['ratsnake_hub_plays_total{outcome="seated"}'], 3)

    def test_a_ticket_gets_past_a_full_house_once_and_a_forged_one_never(self):
        hub, [member] = self.community(1, settings={"server.max_players": 2})
        seat = hub.play()[1]
        walk_ins = self.swarm(member.invite, clients=2)
        member.wait_for_players(2)

        def assert_refused(ticket):
            # A refused client tries again, so its name tells its lines of the log from another's.
            name = ticket[-8:]
            bearer = self.swarm(StandIn(self, 200, {**seat, "ticket": ticket}).url, "--name", name)
            member.wait_for_log(f"refused.*{name}.*full")
            self.assertEqual(bearer.stop()["joined"], 0)

        real = seat["ticket"]
        assert_refused(real[:-1] + ("0" if real[-1] != "0" else "1"))
        holder = self.swarm(StandIn(self, 200, seat).url)
        member.wait_for_players(3)
        assert_refused(real)
        member.wait_for_ticks(10)
        self.assertEqual(member.metrics()["ratsnake_joins_total"], 3)
        self.assert_played_cleanly(holder.stop())
        self.assert_played_cleanly(walk_ins.stop())

    def test_a_full_server_sends_walk_ins_on(self):
        hub, members = self.community(settings={"server.max_players": 2, "rules.bots": 0})
        swarm = self.swarm(f"http://{members[0].address}/play?name=Ada", clients=5)
        self.wait_for_people(members, 5)
        self.assertEqual(len(people(members[:1])), 2)
        hub.wait_for_players(5)
        self.assert_played_cleanly(swarm.stop())

    def test_a_drain_moves_everybody_between_rounds_and_a_party_as_one(self):
        hub, [old] = self.community(1, settings=SHORT_ROUNDS)
        swarms = [self.swarm(hub.url, "--link", link) for link in ("enet", "webrtc", "websocket")]
        swarms.append(self.swarm(hub.url, "--party", "new", clients=3))
        before = self.wait_for_people([old], 6)
        others = [self.member(hub), self.member(hub)]
        harness.wait_for(lambda: all(player["alive"] or player["party"]
                                     for player in people([old])),
                         "all of quick play to be in a round")
        self.drain(old)
        after = self.wait_for_people(others, 6)

        def facts(players):
            return sorted((player["identity"], player["link"], player["party"] or "")
                          for player in players)
        self.assertEqual(facts(after), facts(before))
        self.assertEqual(sorted(sum(bool(player["party"]) for player in people([member]))
                                for member in others), [0, 3])
        self.assertEqual(old.wait(), 0)
        self.assertLessEqual(
            {player["identity"] for player in before if not player["party"]},
            {row["identity"] for row in hub.get("/v1/results")
             if row["server"].endswith(f":{old.port}")})
        for swarm in swarms:
            self.assert_played_cleanly(swarm.stop())

    def test_every_link_goes_through_an_https_hub_under_a_sub_path(self):
        hub, members = self.community()
        front = proxy.Proxy(self, hub.port, "nginx", proxy.SUB_PATH)
        trust = {"SSL_CERT_FILE": str(front.authority)}
        swarms = [self.swarm(f"{front.url}play?name=Ada", "--link", link, env=trust)
                  for link in ("enet", "webrtc", "websocket")]
        self.assertEqual(sorted(player["link"] for player in self.wait_for_people(members, 3)),
                         ["enet", "webrtc", "websocket"])
        self.assertEqual(hub.metrics()["ratsnake_hub_relays"], 1)
        hub.wait_for_players(3)
        for swarm in swarms:
            self.assert_played_cleanly(swarm.stop())


class Window(TestCase, desktop.TestCase):
    def test_play_online_is_one_press_and_lasts_through_a_drain(self):
        hub, members = self.community(settings=SHORT_ROUNDS)
        folder = self.home / "config/ratsnake"
        folder.mkdir(parents=True)
        (folder / "communities.ini").write_text(f"[community]\nurl = {hub.url}\n")
        game = self.game()
        game.click(160, 368)
        [before] = self.wait_for_people(members, 1)
        game.wait_for_screen("Match")

        old, others = self.busiest(members)
        self.drain(old)
        [after] = self.wait_for_people(others, 1)
        self.assertEqual(after["identity"], before["identity"])
        game.wait_for_screen("Match")
        self.assertNotIn("ratsnake:", game.errors)

    def test_a_partys_link_leads_through_the_hub(self):
        hub, members = self.community()
        game = self.game(hub.url, "--party", "new")
        code = harness.wait_for(lambda: re.search(r"party (\w{6})", game.errors), "the code")[1]
        self.swarm(f"{hub.url}play?party={code}")
        self.assertEqual([player["party"] for player in self.wait_for_people(members, 2)],
                         [code, code])
        self.assertEqual(len(people(self.busiest(members)[:1])), 2)
        game.wait_for_screen("Lobby")
