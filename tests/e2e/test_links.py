"""Players on every link at once, and the server after they have left."""

import harness
import web_client as web
from test_streams import is_asleep


class Links(harness.TestCase):
    def test_all_links_share_a_room_and_the_server_sleeps_once_they_have_left(self):
        server = self.server()
        page = f"127.0.0.1:{web.web_port(server)}"
        swarms = [self.swarm(server.address), self.swarm(page, "--link", "websocket"),
                  self.swarm(page, "--link", "webrtc", clients=2)]
        self.assertEqual(
            sorted((player["room"], player["link"]) for player in server.wait_for_players(4)),
            [("quick-1", link) for link in ("enet", "webrtc", "webrtc", "websocket")])
        server.wait_for_ticks(30)
        for swarm in swarms:
            report = swarm.stop()
            self.assert_played_cleanly(report)
            self.assertGreater(report["snapshots_per_client_second"], 0)
        harness.wait_for(lambda: is_asleep(server.process.pid), "sleep", seconds=20)

    def test_a_swarm_says_why_it_has_no_webrtc_offer(self):
        server = self.server()
        report = self.swarm(f"127.0.0.1:{server.admin_port}", "--link", "webrtc", clients=3).wait()
        self.assertEqual((report["status"], report["joined"]), (1, 0))
        self.assertIn("3 could not join: There is no WebRTC offer there", report["errors"])
        server.stop()
        report = self.swarm(f"127.0.0.1:{server.admin_port}", "--link", "webrtc").wait()
        self.assertIn("Connection refused", report["errors"])
