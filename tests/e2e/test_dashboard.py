"""Debian's real Prometheus scrapes a real server and a hub, and answers the dashboard's queries."""

import json
import math
import re
import shutil
import subprocess
import urllib.parse
import urllib.request

import community
import harness
import proxy

DEPLOY = harness.ROOT / "deploy"
DASHBOARD = json.loads((DEPLOY / "grafana/dashboards/ratsnake.json").read_text())


class Dashboard(community.TestCase):
    def start_prometheus(self, name, addresses):
        """With the shipped settings, but for the programs' addresses and a quicker pace."""
        folder = shutil.copytree(DEPLOY / "prometheus", self.folder() / "prometheus")
        config = folder / name
        text = config.read_text().replace("15s", "200ms")
        for pattern, program in addresses.items():
            text = re.sub(pattern, f"127.0.0.1:{program.admin_port}", text)
        config.write_text(text)
        self.address = f"127.0.0.1:{self.free_port()}"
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
        hub = self.hub()
        server = self.member(hub, settings={"rules.mode": "survival", "rules.bots": 0})
        self.start_prometheus("community.yml", {r"server1:7288.*7288": server, "hub:7290": hub})
        self.swarm(server.address, clients=2)
        self.swarm(server.address, "--link", "websocket")
        server.wait_for_players(3)
        harness.wait_for(lambda: self.values("ratsnake_players == 3"), "a scrape of all three")
        harness.wait_for(lambda: self.values("ratsnake_hub_members"), "that of the hub")
        hub.play()
        self.swarm(server.address, "--room", "nowhere").wait()

        queries = [target["expr"] for panel in DASHBOARD["panels"] for target in panel["targets"]]
        self.assertGreater(len(queries), 10)
        answers = {query: harness.wait_for(lambda: self.values(query), query) for query in queries}
        self.assertEqual(answers["sum by (mode) (ratsnake_mode_players)"],
                         {"hunt": 0, "survival": 3, "waves": 0})
        [refusals] = [answers[query] for query in queries if "by (reason)" in query]
        self.assertEqual(list(refusals), ["no_such_room"])
        [sent] = [query for query in queries if "link_sent" in query]
        harness.wait_for(lambda: {link for link, rate in self.values(sent).items() if rate > 0}
                         == {"enet", "websocket"}, "traffic on just the two links")

    def test_a_single_servers_prometheus_takes_its_settings_and_the_alerts(self):
        self.start_prometheus("prometheus.yml", {"server:7288": self.server()})
        harness.wait_for(lambda: self.values('ratsnake_players{job="ratsnake"}'), "a scrape")

    def test_the_dashboard_uses_the_data_source_that_compose_provides(self):
        [uid] = {panel["datasource"]["uid"] for panel in DASHBOARD["panels"]}
        self.assertIn(f"uid: {uid}\n", (DEPLOY / "grafana/datasources/prometheus.yml").read_text())
        self.assertIn("./grafana/dashboards:", (DEPLOY / "compose.yaml").read_text())
