"""A real hub and its servers, for end-to-end tests."""

import http.client
import json
import signal
import socket

import harness

TOKEN = "a token for tests"


class Hub(harness.Server):
    """A running ratsnake-hub. `get`, `post` and `metrics` are those of its admin port."""

    DEFAULTS = {"admin.port": 0, "hub.token": TOKEN}
    PROGRAM = "ratsnake-hub"

    def wait_until_ready(self):
        self.host, port = self.wait_for_log(r"listening on ([\d.]+):(\d+)").groups()
        self.port = int(port)
        self.url = f"http://{self.host}:{self.port}/"
        self.admin_port = int(self.wait_for_log(r"admin at http://[\d.]+:(\d+)")[1])

    def call(self, method, path, body=None, token=None, source="127.0.0.1", headers=None):
        """Asks the public port. Returns the status, the parsed body and the headers."""
        connection = http.client.HTTPConnection(self.host, self.port, harness.PATIENCE, (source, 0))
        try:
            if body is not None and not isinstance(body, bytes):
                body = json.dumps(body).encode()
            bearer = {"Authorization": f"Bearer {token}"} if token else {}
            connection.request(method, path, body, {**bearer, **(headers or {})})
            reply = connection.getresponse()
            text = reply.read().decode()
            is_json = reply.headers["Content-Type"] == "application/json"
            return reply.status, json.loads(text) if is_json else text, reply.headers
        finally:
            connection.close()

    def play(self, source="127.0.0.1", **wish):
        return self.call("POST", "/v1/play", wish, source=source)

    def servers(self):
        return self.call("GET", "/v1/servers")[1]

    def wait_for_servers(self, count):
        harness.wait_for(lambda: len(self.servers()) == count, f"{count} servers on the list")
        return self.servers()

    def wait_for_players(self, count):
        """Until its members have reported so many, and no seat is merely promised."""
        def agrees():
            servers = self.get("/v1/servers")
            return (sum(server["players"] for server in servers) == count
                    and not any(server["promised"] for server in servers))
        harness.wait_for(agrees, f"{count} players at the hub")


class TestCase(harness.TestCase):
    def hub(self, *arguments, data_dir="", **options):
        """A hub that is ready, on free ports."""
        return self.server(*arguments, data_dir=data_dir, kind=Hub, **options)

    def member(self, hub, *arguments, settings=None, **options):
        """A server that the hub has taken in."""
        settings = {"hub.url": hub.url, "hub.token": TOKEN, **(settings or {})}
        server = self.server(*arguments, settings=settings, **options)
        server.wait_for_log("a member of the hub")
        return server

    def community(self, members=3, settings=None, hub_settings=None):
        hub = self.hub(settings=hub_settings)
        return hub, [self.member(hub, settings=settings) for _ in range(members)]

    def kill(self, hub):
        """As kill -9. Its port stays reserved, for `revive`."""
        hub.stop(signal.SIGKILL)
        keeper = socket.socket()
        self.addCleanup(keeper.close)
        keeper.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
        keeper.bind((hub.host, hub.port))

    def revive(self, hub, **options):
        """A new hub on the port of one that was killed, and by default with its data."""
        return self.hub("--bind", hub.host, "--port", hub.port,
                        **{"data_dir": hub.data_dir, **options})
