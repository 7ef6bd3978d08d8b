"""Debian's real Prometheus scrapes a real server, and answers every query of the dashboard."""

import json
import math
import shutil
import socket
import subprocess
import urllib.parse
import urllib.request

import harness
import proxy

DEPLOY = harness.ROOT / "deploy"
DASHBOARD = json.loads((DEPLOY / "grafana/dashboards/ratsnake.json").read_text())


class Dashboard(harness.TestCase):
    def start_prometheus(self, server):
        """With the shipped settings, but for the server's address and a quicker pace."""
        folder = shutil.copytree(DEPLOY / "prometheus", self.folder() / "prometheus")
        config = folder / "prometheus.yml"
        config.write_text(config.read_text().replace("15s", "200ms")
                          .replace("server:7288", f"127.0.0.1:{server.admin_port}"))
        with socket.create_server(("127.0.0.1", 0)) as probe:
            self.address = f"127.0.0.1:{probe.getsockname()[1]}"
        self.prometheus = subprocess.Popen(
            [proxy.find_program("prometheus"), f"--config.file={config}", "--log.level=error",
             f"--storage.tsdb.path={folder}/data", f"--web.listen-address={self.address}"],
            cwd=folder)
        self.addCleanup(self.end_process, self.prometheus)

    def values(self, query):
        self.assertIsNone(self.prometheus.poll(), "Prometheus has ended")
        parameters = urllib.parse.urlencode({"query": query.replace("$__rate_interval", "1m")})
        direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
        try:
            with direct.open(f"http://{self.address}/api/v1/query?{parameters}") as reply:
                series = json.load(reply)["data"]["result"]
        except OSError as failure:
            self.assertNotIn(getattr(failure, "code", None), (400, 422), query)
            return {}
        return {",".join(one["metric"].values()): float(one["value"][1]) for one in series
                if not math.isnan(float(one["value"][1]))}

    def test_every_query_is_answered(self):
        server = self.server(settings={"rules.mode": "survival", "rules.bots": 0})
        self.start_prometheus(server)
        self.swarm(server.address, clients=2)
        self.swarm(server.address, "--link", "websocket")
        server.wait_for_players(3)
        harness.wait_for(lambda: self.values("ratsnake_players"), "the first scrape")
        self.swarm(server.address, "--room", "nowhere").wait()

        queries = [target["expr"] for panel in DASHBOARD["panels"] for target in panel["targets"]]
        self.assertGreater(len(queries), 10)
        answers = {query: harness.wait_for(lambda: self.values(query), query) for query in queries}
        self.assertEqual(answers["sum by (mode) (ratsnake_mode_players)"],
                         {"hunt": 0, "survival": 3, "waves": 0})
        [refusals] = [answers[query] for query in queries if "by (reason)" in query]
        self.assertEqual(list(refusals), ["no_such_room"])
        [sent] = [answers[query] for query in queries if "link_sent" in query]
        self.assertEqual({link for link in sent if sent[link] > 0}, {"enet", "websocket"})

    def test_the_dashboard_uses_the_data_source_that_compose_provides(self):
        [uid] = {panel["datasource"]["uid"] for panel in DASHBOARD["panels"]}
        self.assertIn(f"uid: {uid}\n", (DEPLOY / "grafana/datasources/prometheus.yml").read_text())
        self.assertIn("./grafana/dashboards:", (DEPLOY / "compose.yaml").read_text())
