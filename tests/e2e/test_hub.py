"""A real hub with real servers: what they share, and what each side refuses."""

import collections
import configparser
import http.client
import json
import os
import re
import resource
import select
import shutil
import signal
import socket

import community
import harness
import web_client
from harness import wait_for
from proxy import Proxy

SHORT_ROUNDS = {"rules.round_seconds": 1, "server.results_seconds": 0, "rules.bots": 0}


def rounds_of(results, server=""):
    return collections.Counter((row["server"] or server, row["ended_at"], row["name"],
                                row["score"], row["identity"]) for row in results)


class HeldHub:
    """A stand-in that answers each heartbeat only when it is told to."""

    def __init__(self, test):
        self.door = socket.create_server(("127.0.0.1", 0))
        self.door.settimeout(harness.PATIENCE)
        self.url = f"http://127.0.0.1:{self.door.getsockname()[1]}/"
        self.close = self.door.close
        test.addCleanup(self.close)

    def next_heartbeat(self):
        self.caller = self.door.accept()[0]
        with self.caller.makefile("rb") as request:
            request.readline()
            return json.loads(request.read(int(
                http.client.parse_headers(request)["Content-Length"])))

    def answer(self):
        with self.caller:
            self.caller.sendall(b'HTTP/1.0 200 OK\r\n\r\n{"hub": "Held", "listed": true}')


class Alone(community.TestCase):
    def test_it_runs_with_no_settings_and_a_server_joins_with_the_token_that_it_made(self):
        home = self.folder()
        hub = self.hub(data_dir=None, settings={"hub.token": None},
                       env={"XDG_DATA_HOME": str(home), "RATSNAKE_SERVER_DATA_DIR": "/nowhere",
                            "RATSNAKE_HUB_URL": "http://127.0.0.1:1/"})
        self.assertEqual(hub.command("--healthcheck").stdout, "healthy\n")
        self.assertNotIn("warning", hub.log)
        status, refusal, headers = hub.play()
        self.assertEqual((status, headers["Retry-After"]), (503, "2"), refusal)

        token = home / "ratsnake/hub/hub.token"
        self.assertEqual(token.stat().st_mode & 0o777, 0o600)
        name = "<b>\"Den\"</b> \\ ;"
        server = self.member(hub, settings={"hub.token": None, "hub.token_file": token,
                                            "server.name": name, "hub.region": "eu"})
        self.assertEqual(hub.wait_for_servers(1), [dict(
            name=name, invite=server.invite, players=0, max_players=256, mode="hunt", region="eu",
            member=True, has_password=False, page="")])
        self.assertEqual(hub.play()[1]["invite"], server.invite)
        self.assertRegex(hub.command("ctl", "servers").stdout, r" 256 +1 +hunt +eu +member")
        server.stop()
        hub.wait_for_servers(0)

    def test_bad_requests_and_settings_are_refused_by_name(self):
        hub = self.hub()
        for body, words in ((b"[", "JSON object"), ({"mode": "chess"}, "mode: "),
                            ({"party": "O0"}, "party's code"), ({"region": 4}, "region: ")):
            status, refusal, _ = hub.call("POST", "/v1/play", body)
            self.assertEqual(status, 400)
            self.assertIn(words, refusal["error"])
        self.assertEqual(hub.call("POST", "/v1/play", b" " * 5000)[0], 413)
        self.assertEqual(hub.call("GET", "/v1/play")[0], 405)
        self.assertEqual(hub.play(party="ABCDEF")[0], 404)
        for path in "/v1/bans", "/metrics", "/v1/seen":
            self.assertEqual(hub.call("GET", path, token=hub.token)[0], 404)
        self.assertEqual(hub.http("GET", "/v1/bans", token=community.TOKEN)[0], 401)

        for arguments, status, words in (
                (["--set", "hub.opne=on"], 2, "did you mean open"),
                (["--set", "rules.mode=hunt"], 2, "unknown section"),
                (["ctl", "drain"], 2, "a command of ratsnake-server"),
                ([], 1, "is running in")):
            done = hub.command(*arguments)
            self.assertEqual(done.returncode, status)
            self.assertIn(words, done.stderr)
        done = harness.run("ratsnake-server", "--bind", "127.0.0.1", "--port", 0,
                           "--data-dir", hub.data_dir)
        self.assertIn("a hub is running in", done.stderr)

    def test_its_manual_lists_every_key_and_metric(self):
        page = (harness.ROOT / "docs/hub.md").read_text(encoding="utf-8")
        printed = configparser.ConfigParser()
        printed.read_string(harness.run("ratsnake-hub", "--print-config",
                                        env={"HOME": "", "XDG_DATA_HOME": ""}).stdout)
        self.assertEqual(dict(re.findall(r"^\| `(\w+\.\w+)`[ †]*\| `?([^`|]*?)`? ?\|", page, re.M)),
                         {f"{section}.{key}": value for section in printed
                          for key, value in printed[section].items()})
        self.assertEqual(set(re.findall(r"^\| `(ratsnake_\w+)`", page, re.M)), set(re.findall(
            r"^# TYPE (ratsnake_hub\w+)", self.hub().http("GET", "/metrics")[1], re.M)))

    def test_a_wrong_token_gets_401_and_a_line_in_that_servers_log_until_a_reload_mends_it(self):
        hub = self.hub(settings={"hub.open": "on"})
        for path in "/v1/heartbeat", "/v1/report":
            for body in {}, {"padding": "x" * 5000}:
                self.assertEqual(hub.call("POST", path, body, token="wrong")[0], 401)
        token = self.folder() / "token"
        token.write_text("wrong\n")
        server = self.server(settings={"hub.url": hub.url, "hub.token_file": token})
        server.wait_for_log("error the hub refuses this server's token; check hub.token")
        self.assertEqual((hub.servers(), server.metrics()["ratsnake_hub_trouble"]), ([], 1))
        token.write_text(community.TOKEN)
        server.post("/v1/reload")
        self.assertTrue(hub.wait_for_servers(1)[0]["member"])

    def test_a_server_reaches_its_hub_over_https_only_if_it_trusts_the_certificate(self):
        hub = self.hub()
        proxy = Proxy(self, hub.port, "nginx", "/snakes/")
        settings = {"hub.url": proxy.url.rstrip("/"), "hub.token": community.TOKEN}
        self.server(settings=settings, env={"no_proxy": "*"}).wait_for_log("hub.*certificate")
        self.assertEqual(hub.servers(), [])
        self.member(hub, settings=settings,
                    env={"SSL_CERT_FILE": str(proxy.authority), "no_proxy": "*"})


class Sharing(community.TestCase):
    def test_a_ban_reaches_every_server_from_the_hub_or_from_any_of_them(self):
        hub, servers = self.community()
        key = self.folder() / "key"
        swarms = [self.swarm(server.invite, "--identity", key, "--name", "Mallory")
                  for server in servers]
        hub.wait_for_players(3)
        self.assertEqual([row["name"] for row in hub.get("/v1/seen")], ["Mallory"])
        self.assertEqual(hub.command("ctl", "ban", "Mallory", "--reason", "Spam").returncode, 0)
        for swarm in swarms:
            self.assertIn("You are banned from this server: Spam", swarm.wait()["errors"])

        servers[0].post("/v1/unban", {"name": "Mallory"})
        servers[1].post("/v1/mute", {"address": "192.0.2.0/24"})
        hub.post("/v1/role", {"name": "Mallory", "role": "moderator"})
        for node in hub, *servers:
            wait_for(lambda: [len(node.get(f"/v1/{name}")) for name in ("bans", "mutes", "roles")]
                     == [0, 1, 1], "the same lists")

    def test_killing_the_hub_drops_nobody_and_loses_or_doubles_no_result(self):
        hub, servers = self.community(settings=SHORT_ROUNDS)
        hub.post("/v1/ban", {"address": "192.0.2.1"})
        swarms = [self.swarm(server.invite, clients=2) for server in servers]
        wait_for(lambda: all(server.get("/v1/bans") for server in servers), "the ban")
        for _ in range(2):
            hub.wait_for_log("result saved")
            self.kill(hub)
            for server in servers:
                wait_for(lambda: server.metrics()["ratsnake_hub_reports_waiting"] >= 2, "results")
            hub = self.revive(hub)
        hub.wait_for_players(6)

        # One server also stops while the hub is away, and sends its results after its next start.
        # The first that waits may be one whose answer it has yet to read.
        self.kill(hub)
        wait_for(lambda: servers[0].metrics()["ratsnake_hub_reports_waiting"] >= 2, "results")
        for swarm in swarms:
            self.assert_played_cleanly(swarm.stop())
        addresses = [server.address for server in servers]
        servers[0].stop()
        self.assertIn("stopping with reports that the hub lacks", servers[0].log)
        servers[0] = self.server(data_dir=servers[0].data_dir,
                                 settings={"hub.url": hub.url, "hub.token": community.TOKEN})
        self.assertEqual(len(servers[0].get("/v1/bans")), 1)
        hub = self.revive(hub)
        played = collections.Counter()
        for server, address in zip(servers, addresses):
            wait_for(lambda: server.get("/v1/status")["rooms"] == 0 and
                     not server.metrics()["ratsnake_hub_reports_waiting"], "an empty outbox")
            played += rounds_of(server.get("/v1/results"), address)
        self.assertEqual(rounds_of(hub.get("/v1/results")), played)
        wait_for(lambda: sum(row["rounds"] for row in hub.call("GET", "/v1/leaderboard")[1])
                 == sum(played.values()), "the leaderboard to count each")

    def test_a_report_counts_once_however_often_it_is_sent_and_a_backup_keeps_it(self):
        hub = self.hub(settings={"hub.token": None})
        token = (hub.data_dir / "hub.token").read_text().strip()
        report = {"id": "1" * 32, "round": {
            "room": "den", "edition": 2, "mode": "hunt", "ended_at": 4000000000,
            "players": [{"name": "=Ada'", "identity": "ab" * 32, "rank": 1, "score": 70},
                        {"name": "Bot", "rank": 2}]}}
        for _ in range(2):
            self.assertEqual(hub.call("POST", "/v1/report", report, token)[1], {"saved": True})
        backup, moved = self.folder() / "backup", self.folder()
        self.assertEqual(hub.command("ctl", "backup", backup).returncode, 0)
        harness.run("ratsnake-hub", "--data-dir", moved, "--restore", backup)
        hub = self.hub(data_dir=moved, settings={"hub.token": None})
        self.assertEqual(hub.call("POST", "/v1/report", report, token)[0], 200)
        (row,) = hub.call("GET", "/v1/leaderboard")[1]
        self.assertEqual((row["name"], row["rounds"], row["wins"]), ("=Ada'", 1, 1))

        self.assertIn("member servers", hub.command("ctl", "forget", "=Ada'").stdout)
        hub.call("POST", "/v1/report", report, token)
        self.assertEqual([row["name"] for row in hub.get("/v1/results")], ["Bot"])

    def test_a_full_disk_at_the_hub_holds_a_members_reports_back_until_it_has_room(self):
        hub, (server,) = self.community(1)
        before = resource.prlimit(hub.process.pid, resource.RLIMIT_FSIZE)
        resource.prlimit(hub.process.pid, resource.RLIMIT_FSIZE, (1, before[1]))
        server.post("/v1/ban", {"address": "192.0.2.1"})
        wait_for(lambda: hub.metrics()["ratsnake_hub_reports_total"] >= 2, "a second try")
        self.assertIn("the hub cannot write to its database", server.log)
        self.assertEqual((hub.get("/v1/status")["unsaved_changes"], hub.play()[0]), (1, 200))
        resource.prlimit(hub.process.pid, resource.RLIMIT_FSIZE, before)
        wait_for(lambda: not server.metrics()["ratsnake_hub_reports_waiting"], "an empty outbox")
        server.stop()
        self.kill(hub)
        self.assertEqual(len(self.revive(hub).get("/v1/bans")), 1)

    def test_a_player_on_a_member_sees_the_hubs_leaderboard(self):
        hub = self.hub()
        hub.call("POST", "/v1/report", {"id": "1" * 32, "round": {
            "room": "den", "edition": 2, "mode": "hunt", "ended_at": 4000000000,
            "players": [{"name": "Ada", "identity": "ab" * 32, "rank": 1, "score": 70},
                        {"name": "Bo", "identity": "cd" * 32, "rank": 2, "score": 30}]}},
                 community.TOKEN)
        wait_for(lambda: hub.get("/v1/leaderboard"), "the hub's leaderboard")
        member = self.member(hub)
        self.assertEqual(harness.run("show_leaders", member.invite).stdout, "70 Ada\n30 Bo\n")
        self.assertEqual(member.get("/v1/leaderboard"), [])

    def test_a_member_that_restarts_while_the_hub_is_down_can_still_lift_bans(self):
        hub = self.hub()
        hub.post("/v1/ban", {"address": "192.0.2.1"})
        server = self.member(hub)
        server.post("/v1/ban", {"address": "192.0.2.2"})
        for node in hub, server:
            wait_for(lambda: len(node.get("/v1/bans")) == 2, "both bans")
        self.kill(hub)
        server.post("/v1/ban", {"address": "192.0.2.3"})
        wait_for(lambda: not server.get("/v1/status")["unsaved_changes"], "the disk")
        server.stop(signal.SIGKILL)
        server = self.server(data_dir=server.data_dir,
                             settings={"hub.url": hub.url, "hub.token": community.TOKEN})
        for last in 1, 2, 3:
            self.assertEqual(server.post("/v1/unban", {"address": f"192.0.2.{last}"})[0], 200)
        hub = self.revive(hub)
        wait_for(lambda: not server.metrics()["ratsnake_hub_reports_waiting"], "an empty outbox")
        self.assertEqual(hub.get("/v1/bans"), [])
        self.swarm(server.invite)  # news, which brings the next heartbeat forward
        wait_for(lambda: server.get("/v1/bans") == [], "the member to agree")

    def test_the_stored_databases_of_version_4_take_up_where_they_left_off(self):
        """The hub has Zoë's round. Its member still holds Ada's, and the lifting of a ban."""
        def folder_with(sample):
            folder = self.folder()
            shutil.copy(harness.ROOT / "tests/formats" / sample, folder / "ratsnake.db")
            return folder

        hub = self.hub(data_dir=folder_with("hub-4.db"), settings={"hub.result_days": 0})
        self.assertEqual([(ban["address"], ban["reason"]) for ban in hub.get("/v1/bans")],
                         [("192.0.2.1", "Spam")])
        hub.call("POST", "/v1/report", {"id": "33536321f5e8d6d64e4d7ab925a3b392", "round": {
            "edition": 2, "players": [{"name": "Twice"}]}}, community.TOKEN)

        member = self.member(hub, data_dir=folder_with("server-4.db"))
        wait_for(lambda: not member.metrics()["ratsnake_hub_reports_waiting"], "an empty outbox")
        self.assertEqual([(row["name"], row["server"]) for row in hub.get("/v1/results")],
                         [("Zoë", "127.0.0.1:35186"), ("Ada", "127.0.0.1:35186")])
        self.assertEqual(hub.get("/v1/bans"), [])

        # The ledger remembers a ban that was lifted, so a newcomer cannot bring it back.
        hub.call("POST", "/v1/heartbeat", {"invite": "127.0.0.1:1", "offers": [
            {"list": "bans", "target": f"192.0.2.{last}"} for last in (2, 9)]}, community.TOKEN)
        self.assertEqual([ban["address"] for ban in hub.get("/v1/bans")], ["192.0.2.9"])

    def test_a_party_that_is_opened_on_a_member_has_a_code_that_the_hub_knows(self):
        hub, servers = self.community(2)
        self.swarm(servers[1].invite, "--party", "new")
        code = servers[1].wait_for_players(1)[0]["party"]
        status, seat, _ = hub.play(party=code.lower())
        self.assertEqual((status, seat["invite"], seat["party"]), (200, servers[1].invite, code))


class Guests(community.TestCase):
    def listen(self, address):
        """A UDP port on that address of loopback, which answers nothing."""
        port = socket.socket(socket.AF_INET, socket.SOCK_DGRAM)
        self.addCleanup(port.close)
        port.bind((address, 0))
        port.settimeout(harness.PATIENCE)
        return port

    def heartbeat(self, hub, source, invite, **more):
        return hub.call("POST", "/v1/heartbeat",
                        {"run": os.urandom(8).hex(), "invite": invite, **more}, source=source)

    def test_only_a_member_says_that_it_keeps_results_for_a_hub_that_is_down(self):
        closed = self.enterContext(socket.socket())
        closed.bind(("127.0.0.1", 0))
        url = {"hub.url": f"http://127.0.0.1:{closed.getsockname()[1]}/"}
        for token, words in ({}, "no result is kept"), ({"hub.token": "t"}, "results are kept"):
            server = self.server(settings={**url, **token})
            self.assertIn(words, server.wait_for_log("the hub does not answer.*")[0])

    def test_a_guest_is_listed_only_by_an_open_hub_and_can_be_struck_off(self):
        settings = self.folder() / "hub.ini"
        settings.write_text("[hub]\nopen = off\n")
        hub = self.hub("--config", settings)
        guest = self.server(settings={"hub.url": hub.url, "server.public_address": "192.0.2.7"})
        guest.wait_for_log("the hub refuses.*only members")
        settings.write_text("[hub]\nopen = on\n")
        self.assertEqual(hub.command("ctl", "reload").returncode, 0)
        (row,) = hub.wait_for_servers(1)
        self.assertEqual((row["invite"], row["member"], row["page"]),
                         (guest.invite.replace("192.0.2.7", "127.0.0.1"), False,
                          f"http://{guest.address}/"))
        self.assertEqual(hub.play()[0], 503)
        for path in "connect", "ws":
            self.assertEqual(hub.call("GET", f"/{path}?server={guest.address}")[0], 404)
        hub.command("ctl", "ban", "127.0.0.1")
        hub.wait_for_servers(0)
        guest.wait_for_log("struck off")

    def test_a_guest_that_a_reload_makes_a_member_reports_its_changes_from_then_on(self):
        hub, settings = self.hub(settings={"hub.open": "on"}), self.folder() / "server.ini"
        hub.post("/v1/ban", {"address": "192.0.2.1"})
        settings.write_text("")
        server = self.server("--config", settings, settings={"hub.url": hub.url})
        settings.write_text(f"[hub]\ntoken = {community.TOKEN}\n")
        server.post("/v1/reload")
        wait_for(lambda: server.get("/v1/bans"), "the hub's ban")
        server.post("/v1/unban", {"address": "192.0.2.1"})
        wait_for(lambda: not hub.get("/v1/bans"), "the hub to hear of the unban")

    def test_reloads_may_take_and_give_the_token_while_heartbeats_are_under_way(self):
        hub, settings = HeldHub(self), self.folder() / "server.ini"

        def write_settings(token):
            settings.write_text(f"[hub]\nurl = {hub.url}\ntoken = {token}\n")

        def reload_and_answer(token):
            write_settings(token)
            self.assertEqual(server.post("/v1/reload")[0], 200)
            hub.answer()

        write_settings("secret")
        server = self.server("--config", settings)
        self.swarm(server.invite)
        while not hub.next_heartbeat().get("visits"):
            hub.answer()
        reload_and_answer("")
        self.assertNotIn("visits", hub.next_heartbeat())
        reload_and_answer("secret")
        self.assertEqual(hub.next_heartbeat()["visits"], [])
        hub.answer()
        server.wait_for_log("(?s)listed as a guest.*a member of the hub")
        hub.close()

    def test_a_guest_reaches_no_shared_data_and_no_third_party(self):
        hub, (member,) = self.community(1, hub_settings={"hub.open": "on"})
        hub.post("/v1/ban", {"address": "192.0.2.1"})
        own = self.listen("127.0.0.5")
        third = socket.socket(socket.AF_INET, socket.SOCK_DGRAM)
        self.addCleanup(third.close)
        third.bind(("127.0.0.6", own.getsockname()[1]))
        status, answer, _ = hub.call("POST", "/v1/heartbeat", {
            "invite": "%s:%d" % third.getsockname(), "member": True, "places": 99,
            "wants_leaders": True, "codes_wanted": 4, "parties": {"ABCDEF": 1},
            "offers": [{"list": "roles", "target": "a" * 32, "note": "moderator"}],
            "visits": [{"target": "a" * 32}]},
            source="127.0.0.5", headers={"X-Forwarded-For": "127.0.0.6"})
        self.assertEqual((status, answer), (200, {"hub": "Ratsnake hub"}))
        self.assertEqual(own.recv(100)[:5], b"\xff\xff\xff\xffr")
        self.assertEqual(select.select([third], [], [], 0)[0], [])
        self.assertEqual((hub.get("/v1/roles"), hub.get("/v1/seen")), ([], []))
        self.assertEqual(hub.play(party="ABCDEF")[0], 404)
        self.assertEqual(hub.call("POST", "/v1/report", {"id": "1" * 32})[0], 401)
        self.assertEqual(self.heartbeat(hub, "127.0.0.1", member.invite)[0], 409)
        self.assertEqual([row["invite"] for row in hub.servers()], [member.invite])

    def test_one_address_cannot_fill_the_list_or_keep_the_hub_knocking(self):
        hub = self.hub(settings={"hub.open": "on"})
        invites = ["%s:%d" % self.listen("127.0.0.5").getsockname() for _ in range(5)]
        self.assertEqual([self.heartbeat(hub, "127.0.0.5", invite)[0] for invite in invites],
                         [200] * 4 + [409])
        self.assertIn(429, (self.heartbeat(hub, "127.0.0.5", invites[0])[0] for _ in range(500)))


class Relay(community.TestCase):
    def test_the_hub_vouches_for_a_players_address_and_nobody_else_can(self):
        hub, (server,) = self.community(1, hub_settings={"web.trusted_proxies": "127.0.0.1",
                                                         "hub.max_per_address": 1})

        def relay(*headers, **options):
            link = web_client.WebSocket(hub.port, *headers, path=f"/ws?server={server.address}",
                                        **options)
            self.addCleanup(link.close)
            return link

        link = relay("X-Forwarded-For: 192.0.2.9",
                     early=web_client.frame(web_client.BINARY, b"\0\x08\x63\x10\x63"))
        self.assertIn(web_client.ACCEPT, link.head)
        self.assertEqual(link.receive()[0], web_client.BINARY)
        server.wait_for_log(r'refused address="192\.0\.2\.9"')

        links = [relay() for _ in range(5)]
        self.assertEqual([link.head.split()[1] for link in links], ["101"] * 4 + ["503"])
        links[0].send(web_client.BINARY, web_client.hello())
        self.assertEqual(links[0].receive()[1][:3], b"\0\x08\x01")
        server.process.kill()
        server.wait()
        wait_for(lambda: hub.metrics()["ratsnake_hub_relays"] == 0, "the relays to end")
        self.assertTrue(web_client.has_ended(relay().socket))

    def test_a_member_refuses_a_forged_voucher(self):
        _, (server,) = self.community(1)
        link = web_client.WebSocket(server.port, f"X-Ratsnake-Client: {'f' * 56} 192.0.2.9")
        self.addCleanup(link.close)
        self.assertIn(" 403 ", link.head)
