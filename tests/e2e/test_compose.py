"""deploy/community.yaml, as plain processes: its commands, variables and volumes, behind Caddy.

Only what a container engine would provide is changed: folders stand in for volumes, and free ports
on loopback for the containers' addresses.
"""

import json
import os
import re
from unittest import mock

import community
import harness
import plain_yaml
from proxy import Proxy

DEPLOY = harness.ROOT / "deploy"
[COMPOSE] = plain_yaml.load(DEPLOY / "community.yaml")
SERVICES = COMPOSE["services"]
SERVERS = [name for name in SERVICES if name.startswith("server")]
IMAGE = dict(re.findall(r"(RATSNAKE_\w+)=(\S+)", (DEPLOY / "Dockerfile").read_text()))
ANN = "127.0.0.2"


class Community(harness.TestCase):
    def setUp(self):
        self.volumes = {name: self.folder() for name in COMPOSE["volumes"]}
        self.addresses = {SERVICES["caddy"]["networks"]["default"]["ipv4_address"]: "127.0.0.1"}

    def up(self, name, kind):
        service = SERVICES[name]
        mounts = {target: self.volumes.get(source, DEPLOY / source) for source, target, *_ in
                  (volume.split(":") for volume in service["volumes"])}

        def localize(value):
            value = re.sub(r"\${\w+:-(.*?)}", r"\1", value)
            for old, new in self.addresses.items():
                value = value.replace(old, new)
            return next((f"{mounts[target]}{value[len(target):]}" for target in mounts
                         if value.startswith(target)), value)

        self.assertEqual(service.get("entrypoint", ["ratsnake-server"]), [kind.PROGRAM])
        variables = {**IMAGE, **service["environment"]}
        started = self.server(
            kind=kind, data_dir=None, env={key: localize(variables[key]) for key in variables},
            settings={"admin.bind": "127.0.0.1", "hub.token": None, "server.max_per_address": None})
        started.data_dir = mounts["/data"]
        return started

    def test_a_visitor_plays_through_https_and_a_server_that_is_stopped_drains(self):
        hub = self.up("hub", community.Hub)
        self.addresses[SERVICES["caddy"]["environment"]["SERVER"]] = f"127.0.0.1:{hub.port}"
        servers = [self.up(name, harness.Server) for name in SERVERS]
        caddy = Proxy(self, hub.port)
        hub.wait_for_servers(len(SERVERS))
        listed = json.loads(caddy.get("/v1/servers").body)
        self.assertEqual({each["name"]: each["invite"] for each in listed if each["member"]},
                         {f"Ratsnake {number}": f"localhost:{server.port}/{server.invite[-32:]}"
                          for number, server in enumerate(servers, 1)})
        self.assertEqual(len({server.invite[-32:] for server in servers}), len(SERVERS))

        with mock.patch.dict(os.environ, SSL_CERT_FILE=str(caddy.authority)):
            visitor = self.swarm(caddy.url)
        [server] = harness.wait_for(lambda: [each for each in servers if each.get("/v1/players")])
        relay = caddy.tunnel(ANN, query=f"?server={server.invite.split('/')[0]}")
        swarms = [visitor, self.swarm(relay, "--link", "websocket")]
        self.assertEqual({(each["link"], each["address"]) for each in server.wait_for_players(2)},
                         {("enet", "127.0.0.1"), ("websocket", ANN)})

        server.process.terminate()
        hub.wait_for_servers(len(SERVERS) - 1)
        server.wait_for_ticks(10)
        for swarm in swarms:
            self.assert_played_cleanly(swarm.stop())
        self.assertEqual(server.wait(), 0)

    def test_the_ports_and_the_waits_agree_with_the_programs(self):
        hub = harness.run("ratsnake-hub", "--print-config").stdout
        server = harness.run("ratsnake-server", "--print-config").stdout
        hub_admin, hub_web = (re.search(rf"^\[{section}]$.*?^port = (\d+)$", hub, re.M | re.S)[1]
                              for section in ("admin", "web"))
        server_admin = re.findall(r"^port = (\d+)$", server, re.M)[1]
        self.assertEqual(SERVICES["caddy"]["environment"]["SERVER"], f"hub:{hub_web}")
        [prometheus] = plain_yaml.load(DEPLOY / "prometheus/community.yml")
        jobs = prometheus["scrape_configs"]
        self.assertEqual([job["static_configs"][0]["targets"] for job in jobs],
                         [[f"{name}:{server_admin}" for name in SERVERS], [f"hub:{hub_admin}"]])

        ports = {name: SERVICES[name]["environment"]["RATSNAKE_SERVER_PORT"] for name in SERVERS}
        self.assertEqual(len(set(ports.values())), len(SERVERS))
        drain_seconds = int(re.search(r"^drain_seconds = (\d+)$", server, re.M)[1])
        for name, port in ports.items():
            self.assertEqual(SERVICES[name]["ports"], [f"{port}:{port}/udp"])
            self.assertEqual(SERVICES[name]["depends_on"]["hub"]["condition"], "service_healthy")
            self.assertGreater(int(SERVICES[name]["stop_grace_period"][:-1]), drain_seconds)
