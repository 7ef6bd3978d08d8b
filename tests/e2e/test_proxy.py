"""The page and its WebSocket behind real reverse proxies, over HTTPS."""

import json
import re
from urllib.parse import urljoin

import harness
import web_client as web
from proxy import SUB_PATH, Proxy

ANN, BOB = "127.0.0.2", "127.0.0.3"
LIE = "X-Forwarded-For: 192.0.2.7"


class Behind(harness.TestCase):
    def site(self, name, path, trusted_proxies="127.0.0.1"):
        server = self.server(name="server_with_test_page", settings={
            "web.trusted_proxies": trusted_proxies, "server.max_per_address": 1})
        return server, Proxy(self, web.web_port(server), name, path)

    def player(self, proxy, source, *headers):
        return self.swarm(proxy.tunnel(source, *headers), "--link", "websocket")

    def assert_serves_the_page(self, server, proxy):
        for route in "", "play?name=Ann":
            page = proxy.get(proxy.path + route)
            self.assertEqual(page.status, 200)
            self.assertIn("default-src 'none'", page.headers["Content-Security-Policy"])
            script = urljoin(proxy.path + route, re.search('src="(.*?)"', page.body.decode())[1])
            self.assertEqual(proxy.get(script).body,
                             (harness.ROOT / "tests/e2e/page/game.js").read_bytes())
        about = json.loads(proxy.get(proxy.path + "connect").body)
        self.assertEqual((about["fingerprint"], about["webrtc"]["port"]),
                         (server.invite[-32:], server.port))
        self.assertEqual(proxy.get(proxy.path + "metrics").status, 404)
        if proxy.path == "/":
            self.assertIn(f'content="{proxy.url}"', page.body.decode())
        else:
            self.assertEqual(urljoin(proxy.url, proxy.get("/snakes").headers["Location"]),
                             proxy.url)

    def assert_goes_by_true_addresses(self, server, proxy):
        ann, bob = self.player(proxy, ANN, LIE), self.player(proxy, BOB)
        self.assertEqual({(each["address"], each["link"]) for each in server.wait_for_players(2)},
                         {(ANN, "websocket"), (BOB, "websocket")})
        self.assertIn("your address", self.player(proxy, BOB, LIE).wait()["errors"])

        self.assertEqual(server.post("/v1/ban", {"address": ANN})[0], 200)
        self.assertEqual(ann.wait()["dropped"], 1)
        self.assertIn("banned", self.player(proxy, ANN, LIE).wait()["errors"])
        server.wait_for_ticks(10)
        report = bob.stop()
        self.assert_played_cleanly(report)
        self.assertGreater(report["snapshots_per_client_second"], 0)

    def test_each_recipe_serves_the_page_and_players_with_their_true_addresses(self):
        for name in "caddy", "nginx":
            for path in "/", SUB_PATH:
                with self.subTest(name=name, path=path):
                    server, proxy = self.site(name, path)
                    self.assert_serves_the_page(server, proxy)
                    self.assert_goes_by_true_addresses(server, proxy)

    def test_a_proxy_that_is_not_listed_is_not_believed(self):
        server, proxy = self.site("caddy", "/", trusted_proxies="127.0.0.9")
        self.player(proxy, ANN)
        self.assertEqual(server.wait_for_players(1)[0]["address"], "127.0.0.1")
