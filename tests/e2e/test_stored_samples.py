"""What release 1.1 wrote for its hub, its members and bots is still understood, and a backup of its
format still restores. The samples are never made again."""

import http.server
import json
import threading

import bots
import community
import harness
import sim_tool
from harness import wait_for

FORMATS = harness.ROOT / "tests/formats"


def lines_of(name):
    return [json.loads(line) for line in (FORMATS / name).read_text(encoding="utf-8").splitlines()]


# Each call of a member to its hub, in order: `path`, `body` and `answer`.
CALLS = lines_of("hub-messages-1.jsonl")
HEARTBEATS = [call for call in CALLS if call["path"] == "/v1/heartbeat"]


class StoredHub(http.server.BaseHTTPRequestHandler):
    """Gives the stored answers to heartbeats in turn, and then the last again and again."""

    def do_POST(self):
        heard = self.server.heard
        heard.append(json.loads(self.rfile.read(int(self.headers["Content-Length"]))))
        self.send_response(200)
        self.end_headers()
        self.wfile.write(json.dumps(HEARTBEATS[:len(heard)][-1]["answer"]).encode())

    def log_message(self, *_):
        pass


class HubMessages(community.TestCase):
    def assert_has_the_lists(self, program, bans):
        self.assertEqual([(ban["address"], ban["reason"]) for ban in program.get("/v1/bans")], bans)
        self.assertEqual([(mute["identity"], mute["reason"]) for mute in program.get("/v1/mutes")],
                         [("cd" * 16, "Too loud")])

    def test_a_hub_takes_all_that_the_member_said(self):
        hub = self.hub(settings={"hub.result_days": 0})
        for call in CALLS:
            status, answer, _ = hub.call("POST", call["path"], call["body"], community.TOKEN)
            self.assertEqual(status, 200, answer)
        last = HEARTBEATS[-1]["body"]
        [server] = hub.servers()
        self.assertEqual([server[key] for key in ("name", "invite", "players", "region", "member")],
                         ["The Den", last["invite"], 2, "eu", True])
        self.assert_has_the_lists(hub, [("198.51.100.7", "Old")])
        self.assertEqual({visit["name"] for visit in hub.get("/v1/seen")}, {"Ada", "Bo"})
        self.assertEqual([(row["name"], row["score"], row["best_length"], row["bot"])
                          for row in hub.get("/v1/results")],
                         [("Ada", 10, 190, False), ("Trefoil", 0, 120, True)])
        self.assertEqual(hub.play(party="Q9Y64L")[1]["invite"], last["invite"])
        self.assertEqual(hub.call("GET", "/connect?server=192.0.2.200:7287")[1]["webrtc"],
                         last["webrtc"])

    def test_a_member_takes_all_that_the_hub_said(self):
        hub = self.enterContext(http.server.HTTPServer(("127.0.0.1", 0), StoredHub))
        hub.heard = []
        threading.Thread(target=hub.serve_forever, args=(0.02,), daemon=True).start()
        self.addCleanup(hub.shutdown)
        server = self.server(settings={"hub.url": f"http://127.0.0.1:{hub.server_port}/",
                                       "hub.token": community.TOKEN})
        server.wait_for_log("a member of the hub hub=\"Zoë's hub\"")
        self.swarm(server.address, "--party", "new")
        self.assertIn(server.wait_for_players(1)[0]["party"], HEARTBEATS[0]["answer"]["codes"])
        wait_for(lambda: harness.run("show_leaders", server.address).stdout == "10 Ada\n",
                 "the hub's leaderboard")
        self.assert_has_the_lists(server, [("192.0.2.0/24", "Spam"), ("198.51.100.7", "Old")])
        self.assertEqual([role["role"] for role in server.get("/v1/roles")], ["moderator"])

        # A hub of release 1.1 needs these keys. One that is zero is left out.
        needed = HEARTBEATS[0]["body"].keys() & hub.heard[0].keys()
        self.assertEqual(HEARTBEATS[0]["body"].keys() - needed, {"region"})


class Backup(harness.TestCase):
    def test_a_backup_of_format_1_restores_its_key_and_its_database(self):
        folder, backup = self.folder(), FORMATS / "backup-1.bin"
        restored = harness.run("ratsnake-server", "--data-dir", folder, "--restore", backup)
        self.assertEqual(restored.returncode, 0, restored.stderr)
        key = backup.read_bytes().removeprefix(b"ratsnake backup 1\n")[:32]
        self.assertEqual((folder / "server.key").read_text(), key.hex() + "\n")
        server = self.server(data_dir=folder)
        self.assertIn("2001:db8::/32", [ban["address"] for ban in server.get("/v1/bans")])
        self.assertEqual([role["role"] for role in server.get("/v1/roles")], ["moderator"])
        self.assertIn("Zoë", [row["name"] for row in server.get("/v1/results")])


class BotLines(sim_tool.TestCase):
    def test_a_bot_still_reads_all_that_it_did(self):
        log = self.here / "lines"
        self.sim("run", FORMATS / "bot-lines-1.ini", "--bot", f"ada={bots.logging(log)}")
        self.assert_holds(bots.lines_in(log), lines_of("bot-lines-1.jsonl"))
