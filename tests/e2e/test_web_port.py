"""The port for browsers, without a browser: the page's files, the WebSocket, and its guards."""

import gzip
import json
import re
import signal
import socket
import struct
import subprocess
import sys
import unittest

import harness
import web_client as web

PAGE = harness.ROOT / "tests/e2e/page"


class WebTest(harness.TestCase):
    def site(self, **settings):
        settings = {key.replace("__", "."): value for key, value in settings.items()}
        server = self.server(settings=settings, name="server_with_test_page")
        return server, web.web_port(server)

    def websocket(self, *arguments, **options):
        opened = web.WebSocket(*arguments, **options)
        self.addCleanup(opened.close)
        return opened

    def connect(self, port, source="127.0.0.1"):
        opened = socket.create_connection(("127.0.0.1", port), harness.PATIENCE, (source, 0))
        self.addCleanup(opened.close)
        return opened


class Page(WebTest):
    def test_the_page_names_the_server_as_text_and_is_never_cached(self):
        name = '<b>"Ann\'s" & @URL@ \\'
        server, port = self.site(server__name=name)
        server.wait_for_log(f"play at http://127.0.0.1:{port}/\n")
        for path in ("/", "/play?name=%3Cscript%3E"):
            reply = web.get(port, path, {"Host": "snakes.test:81"})
            text = reply.body.decode()
            self.assertIn("<title>&#60;b&#62;&#34;Ann&#39;s&#34; &#38; @URL@ &#92;</title>", text)
            self.assertIn('content="http://snakes.test:81/"', text)
            self.assertIn("at@home", text)
            self.assertEqual(reply.headers["Cache-Control"], "no-cache")
            policy = reply.headers["Content-Security-Policy"]
            self.assertIn("default-src 'none'", policy)
            self.assertNotRegex(policy, "'unsafe-")
        self.assertIn(f'"http://127.0.0.1:{port}/"',
                      web.get(port, "/", {"Host": '"><script>'}).body.decode())
        self.assertEqual(json.loads(web.get(port, "/manifest.webmanifest").body)["name"], name)
        about = json.loads(web.get(port, "/connect").body)
        self.assertEqual((about["name"], about["fingerprint"]), (name, server.invite[-32:]))

    def test_files_are_compressed_and_cached_under_the_hash_of_their_build(self):
        _, port = self.site()
        path = "/" + re.search(r'src="(.*?)"', web.get(port, "/").body.decode())[1]
        script = (PAGE / "game.js").read_bytes()
        packed = web.get(port, path, {"Accept-Encoding": "br, gzip;q=0.5"})
        self.assertEqual(gzip.decompress(packed.body), script)
        self.assertEqual(packed.headers["X-Unpacked-Length"], str(len(script)))
        self.assertIn("immutable", packed.headers["Cache-Control"])
        for accepted in ("identity", "gzip;q=0", "br;q=1"):
            self.assertEqual(web.get(port, path, {"Accept-Encoding": accepted}).body, script)
        self.assertIn(json.loads(web.get(port, "/connect").body)["build"], path)
        self.assertEqual(web.get(port, "/files/0123456789abcdef/game.js").status, 404)

    def test_nothing_else_is_served(self):
        server, port = self.site()
        token = {"Authorization": f"Bearer {server.token}"}
        for path in ("/healthz", "/metrics", "/v1/players", "/game.js", "/files/../server.key"):
            self.assertEqual(web.get(port, path, token).status, 404, path)
        self.assertEqual(web.get(port, "/v1/drain", token, method="POST").status, 405)
        self.assertEqual(web.get(port, "/ws").status, 426)

    def test_the_default_port_gives_way_and_a_chosen_one_does_not(self):
        taken = self.free_port()
        with socket.create_server(("127.0.0.1", taken)):
            server = self.server("--port", taken)
            self.assertNotEqual(web.web_port(server), taken)
            self.assertIn("taking a free port for the page", server.log)
            failed = server.command("--port", 0, "--set", f"web.port={taken}")
        self.assertEqual(failed.returncode, 1)
        self.assertIn(f"TCP 127.0.0.1:{taken}: the port is already in use", failed.stderr)

    @unittest.skipUnless(harness.has_own_network(), "this system gives no network namespace")
    def test_a_free_port_is_free_for_the_page_too(self):
        """In a network of its own, the system has ten numbers to pick from and TCP holds seven."""
        script = ("import socket, subprocess, sys\n"
                  "open('/proc/sys/net/ipv4/ip_local_port_range', 'w').write('40000 40009')\n"
                  "held = [socket.create_server(('127.0.0.1', 40000 + i)) for i in range(7)]\n"
                  "for _ in range(6):\n"
                  "    with subprocess.Popen(sys.argv[1:], stdout=subprocess.PIPE, text=True,\n"
                  "                          stderr=subprocess.STDOUT) as server:\n"
                  "        print(next(s for s in server.stdout if 'http://' in s or 'page' in s))\n"
                  "        server.kill()\n")
        done = subprocess.run(
            [*harness.OWN_NETWORK, "sh", "-c", 'ip link set lo up && exec "$@"',
             "sh", sys.executable, "-c", script, harness.program("server_with_test_page"),
             "--bind", "127.0.0.1", "--port", "0", "--data-dir", self.folder(),
             "--set", "admin.enabled=off"],
            capture_output=True, text=True, timeout=harness.PATIENCE, check=True)
        self.assertEqual(done.stdout.count("play at http://127.0.0.1:"), 6, done.stdout)
        self.assertNotIn("taking a free port", done.stdout)

    def test_the_public_url_is_the_link(self):
        server = self.server(settings={"web.public_url": "https://snakes.test/den"},
                             name="server_with_test_page")
        server.wait_for_log("play at https://snakes.test/den/\n")

    def test_webrtc_is_offered_where_the_visitor_can_reach_it(self):
        def offer(port, headers):
            webrtc = json.loads(web.get(port, "/connect", headers).body)["webrtc"]
            return webrtc["addresses"], webrtc["port"]

        server, port = self.site()
        self.assertEqual(offer(port, {}), (["127.0.0.1"], server.port))
        self.assertEqual(offer(port, {"Host": "[2001:db8::1]:9000"}),
                         (["2001:db8::1"], 9000 if port == server.port else server.port))
        self.assertEqual(offer(port, {"Host": "192.0.2.1:8443", "X-Forwarded-For": "192.0.2.9"}),
                         (["192.0.2.1"], server.port))
        _, port = self.site(server__public_address="192.0.2.5:4000")
        self.assertEqual(offer(port, {"Host": "192.168.0.2:7287"}),
                         (["192.0.2.5", "192.168.0.2"], 4000))
        server, port = self.site(web__public_url="https://192.0.2.6:8443/den/")
        self.assertEqual(offer(port, {}), (["192.0.2.6"], server.port))

    def test_switched_off_it_opens_no_port(self):
        server = self.server(settings={"web.enabled": "off"})
        self.assertEqual(web.tcp_ports(server), {server.admin_port})


class Link(WebTest):
    def assert_greeted(self, link):
        opcode, payload = link.receive()
        self.assertEqual((opcode, payload[:3]), (web.BINARY, b"\0\x08\x01"))

    def assert_closed_with(self, link, code):
        while (received := link.receive())[0] != web.CLOSE:
            pass
        self.assertEqual(struct.unpack(">H", received[1][:2])[0], code)
        self.assertTrue(web.has_ended(link.socket))
        return received[1][2:].decode()

    def wait_for_links(self, server, count):
        harness.wait_for(lambda: count == server.metrics()[
            'ratsnake_link_connections{link="websocket"}'], f"{count} connections")

    def test_a_hello_is_answered_however_it_is_cut_up(self):
        server, port = self.site()
        early = self.websocket(port, early=web.frame(web.BINARY, web.hello()))
        self.assertIn(f"Sec-WebSocket-Accept: {web.ACCEPT}", early.head)
        self.assert_greeted(early)
        pieces, hello = self.websocket(port), web.hello()
        pieces.socket.sendall(web.frame(web.BINARY, hello[:9], last=False)
                              + web.frame(0, hello[9:]))
        self.assert_greeted(pieces)
        self.wait_for_links(server, 2)
        early.close()
        pieces.send(web.CLOSE, b"")
        self.wait_for_links(server, 0)

    def test_its_players_share_a_room_with_those_of_enet(self):
        server, port = self.site()
        swarms = [self.swarm(server.address, clients=2),
                  self.swarm(f"127.0.0.1:{port}", "--link", "websocket", clients=2)]
        players = server.wait_for_players(4)
        self.assertEqual(sorted((player["room"], player["link"]) for player in players),
                         [("quick-1", "enet")] * 2 + [("quick-1", "websocket")] * 2)
        harness.wait_for(lambda: any(player["score"] > 0 for player in server.get("/v1/players")
                                     if player["link"] == "websocket"), "a meal")
        for swarm in swarms:
            self.assert_played_cleanly(swarm.stop())
        server.wait_for_players(0)
        self.wait_for_links(server, 0)

    def test_a_client_that_does_not_read_is_sent_no_more_snapshots(self):
        server, port = self.site(**harness.OPEN_FIELD)
        swarm = self.swarm(f"127.0.0.1:{port}", "--link", "websocket")
        server.wait_for_players(1)
        server.wait_for_ticks(30)
        swarm.process.send_signal(signal.SIGSTOP)
        server.wait_for_ticks(90)

        # An answer is overdue that much later if the last one was slow.
        server.wait_for_ticks(server.get("/v1/players")[0]["ping_ms"] * 60 // 1000)
        before = server.metrics()
        server.wait_for_ticks(60)
        after = server.metrics()
        swarm.process.send_signal(signal.SIGCONT)

        # With no deaths or rivals to tell of, only the overview goes out, once a second.
        made, sent, ticks = (after[name] - before[name] for name in (
            "ratsnake_snapshots_total", "ratsnake_sent_datagrams_total", "ratsnake_ticks_total"))
        self.assertGreaterEqual(made, 9)
        self.assertLessEqual(sent, ticks // 60 + 1)
        harness.wait_for(lambda: server.metrics()["ratsnake_sent_datagrams_total"]
                         > after["ratsnake_sent_datagrams_total"] + 30, "snapshots again")
        self.assert_played_cleanly(swarm.stop())

    def test_it_works_over_ipv6(self):
        server, port = self.site(web__bind="::1")
        server.wait_for_log(re.escape(f"play at http://[::1]:{port}/"))
        self.websocket(port, host="::1").send(web.BINARY, b"\0junk")
        server.wait_for_log("refused.*address=\"?::1")

    def test_a_bad_frame_ends_that_connection_with_its_code(self):
        server, port = self.site()
        huge = bytes([0x82, 0xFF]) + struct.pack(">Q", 1 << 40) + bytes(5)
        for sent, code in ((web.frame(web.TEXT, b"hello"), 1003), (huge, 1009),
                           (web.frame(web.BINARY, b"\2x"), 1003),
                           (web.frame(web.BINARY, b""), 1003),
                           (web.frame(web.BINARY, bytes(770)), 1009),
                           (web.frame(web.BINARY, b"\0x", masked=False), 1002)):
            link = self.websocket(port)
            link.socket.sendall(sent)
            self.assert_closed_with(link, code)
        self.assertEqual(server.metrics()["ratsnake_packets_malformed_total"], 6)

    def test_a_flood_of_pings_ends_the_connection(self):
        server, port = self.site()
        link = self.websocket(port)
        link.socket.sendall(web.frame(web.PING, b"") * 10000)
        self.assertTrue(web.has_ended(link.socket))
        self.assertEqual(server.metrics()["ratsnake_packets_over_limit_total"], 1)

    def test_a_farewell_comes_before_the_close(self):
        server, port = self.site()
        link = self.websocket(port)
        self.wait_for_links(server, 1)
        self.assertEqual(server.stop(), 0)
        self.assertIn(b"The server is shutting down.", link.receive()[1])
        self.assert_closed_with(link, 1000)

    def test_only_a_trusted_proxy_is_believed(self):
        for proxies, claims, seen in (
                ("", ["192.0.2.7"], "127.0.0.1"),
                ("10.0.0.0/8", ["192.0.2.7"], "127.0.0.1"),
                ("127.0.0.1", ["198.51.100.1, 192.0.2.7"], "192.0.2.7"),
                ("127.0.0.0/8, 10.0.0.0/8", ["192.0.2.1", "2001:db8::7, 10.1.1.1"], "2001:db8::7"),
                ("127.0.0.1", ["192.0.2.7, nonsense"], "127.0.0.1")):
            server, port = self.site(web__trusted_proxies=proxies)
            link = self.websocket(port, *(f"X-Forwarded-For: {claim}" for claim in claims))
            link.send(web.BINARY, b"\0junk")
            self.assertEqual(server.wait_for_log(r'refused.*address="?([^\s"]+)')[1], seen)

    def test_limits_go_by_the_true_address(self):
        _, port = self.site(web__trusted_proxies="127.0.0.1", server__max_per_address=1)
        links = [self.websocket(port, f"X-Forwarded-For: 2001:db8::{i + 1}") for i in range(7)]
        self.assertIn(b"Too many players", links[-1].receive()[1])
        self.assert_greeted(self.websocket(port, "X-Forwarded-For: 2001:db8:1::1",
                                           early=web.frame(web.BINARY, web.hello())))


class Guards(WebTest):
    def test_a_request_that_trickles_is_ended_on_both_ports(self):
        server, port = self.site()
        slow = [self.connect(number) for number in (port, server.admin_port)]

        def trickle():
            for connection in slow[:]:
                try:
                    connection.sendall(b"a")
                except OSError:
                    slow.remove(connection)
            return not slow
        for connection in slow:
            connection.sendall(b"GET / HTTP/1.1\r\nSlow: ")
        harness.wait_for(trickle, "both to be ended", seconds=30)

    def test_slow_clients_make_way_for_a_health_check(self):
        server = self.server()
        slow = [self.connect(server.admin_port) for _ in range(200)]
        self.assertEqual(server.command("--healthcheck").returncode, 0)
        self.assertTrue(web.has_ended(slow[0]))
        slow[-1].sendall(b"GET /healthz HTTP/1.0\r\n\r\n")
        self.assertIn(b" 200 ", slow[-1].recv(100))

    def test_a_greedy_address_loses_its_own_connections_only(self):
        _, port = self.site()
        modest = self.connect(port, source="127.0.0.2")
        greedy = [self.connect(port) for _ in range(300)]
        self.assertTrue(web.has_ended(greedy[0]))
        modest.sendall(b"GET / HTTP/1.0\r\n\r\n")
        self.assertIn(b" 200 ", modest.recv(100))

    def test_a_huge_request_is_refused(self):
        _, port = self.site()
        connection = self.connect(port)
        connection.sendall(b"GET / HTTP/1.1\r\nBig: " + b"a" * 20000)
        self.assertRegex(connection.recv(100), b" 4(31|13) ")
        self.assertEqual(web.get(port, "/", {"Content-Length": "5000"}).status, 413)

    def test_both_ports_recover_from_a_shortage_of_descriptors(self):
        server = self.server(wrapper=("prlimit", "--nofile=64"))
        port = web.web_port(server)
        for number in (server.admin_port, port) * 3:
            for connection in [self.connect(number) for _ in range(64)]:
                connection.close()
        self.assertEqual(server.command("--healthcheck").returncode, 0)
        self.assertEqual(web.get(port, "/connect").status, 200)

    def test_too_few_descriptors_are_named_as_the_cause(self):
        server = harness.Server(self.folder(), wrapper=("prlimit", "--nofile=8"))
        self.assertEqual(server.wait(), 1, server.log)
        self.assertIn("the limit on open files is 8", server.log)
