"""A stand-in for Agones's allocation API, over HTTPS, with real servers behind stand-in sidecars.

Like the real one, it serves requests in batches 500 ms apart, a chosen server leaves that batch's
list, and a refusal is an ordinary answer.
"""

import json
import secrets
import ssl
import subprocess
import threading
from concurrent.futures import Future
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import harness
from sidecar import Sidecar

FLEET = "ratsnake"
GROUP = "allocation.agones.dev/v1"


class FleetServer(harness.Server):
    """On a node whose address is loopback, and whose port is the server's own."""

    def __init__(self, *arguments, sidecar, env, **options):
        self.sidecar = sidecar
        super().__init__(*arguments, env={**sidecar.env, **(env or {})}, **options)

    def wait_until_ready(self):
        self.sidecar.schedule("127.0.0.1", int(self.wait_for_log(r"listening on .*:(\d+)")[1]))
        self.sidecar.start()
        super().wait_until_ready()


class Cluster(ThreadingHTTPServer):
    """It lasts as long as the harness.TestCase `test`. `account` and `env` are a pod's.

    `outcomes` has the state of each answer, or its HTTP status if it has none. `contention` is the
    number of requests still to be refused with that.
    """

    def __init__(self, test, namespace="games"):
        super().__init__(("127.0.0.1", 0), Handler)
        self.test, self.account = test, test.folder()
        self.route = f"/apis/{GROUP}/namespaces/{namespace}/gameserverallocations"
        self.env = {"KUBERNETES_SERVICE_HOST": "127.0.0.1",
                    "KUBERNETES_SERVICE_PORT": str(self.server_port)}
        self.sidecars, self.outcomes = [], []
        self.contention = self.largest_batch = self.batches = 0
        self._waiting, self._ended = [], threading.Event()
        (self.account / "namespace").write_text(namespace)
        self.replace_token()
        self._secure()
        threading.Thread(target=self.serve_forever, args=(0.05,), daemon=True).start()
        threading.Thread(target=self._serve_batches, daemon=True).start()
        for step in self._ended.set, self.server_close, self.shutdown:
            test.addCleanup(step)

    def _secure(self):
        subprocess.run("openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -noenc "
                       "-subj /CN=kubernetes -addext subjectAltName=IP:127.0.0.1 "
                       "-keyout key -out ca.crt".split(),
                       cwd=self.account, check=True, capture_output=True)
        context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
        context.load_cert_chain(self.account / "ca.crt", self.account / "key")
        self.socket = context.wrap_socket(self.socket, server_side=True)

    def replace_token(self):
        """As long as a real one, and without a newline. The old one stops working."""
        self.token = secrets.token_urlsafe(900)
        (self.account / "next").write_text(self.token)
        (self.account / "next").replace(self.account / "token")

    def add_servers(self, count, settings, env=None, **options):
        """Real servers, which are allocated in this order once all are Ready."""
        sidecars = [Sidecar(**options) for _ in range(count)]
        for sidecar in sidecars:
            self.test.addCleanup(sidecar.stop)
        servers = [self.test.server(kind=FleetServer, sidecar=sidecar, env=env,
                                    settings={"rules.bots": 0, **settings}) for sidecar in sidecars]
        harness.wait_for(lambda: all("Ready" in each.states for each in sidecars), "Ready servers")
        self.sidecars += sidecars
        return servers

    def wait_for_batches(self, count):
        goal = self.batches + count
        harness.wait_for(lambda: self.batches >= goal, f"{count} batches")

    def admits(self, headers):
        return headers["Authorization"] == f"Bearer {self.token}"

    def allocate(self, request):
        """Returns the status of that GameServerAllocation, once its batch has been served."""
        status = Future()
        self._waiting.append((request["spec"], status))
        return status.result(harness.PATIENCE)

    def _serve_batches(self):
        while not self._ended.wait(0.5):
            batch = [self._waiting.pop(0) for _ in range(len(self._waiting))]
            self.largest_batch = max(self.largest_batch, len(batch))
            unchosen = list(self.sidecars)
            for spec, answer in batch:
                status = self._choose(spec, unchosen)
                self.outcomes.append(status["state"])
                answer.set_result(status)
            self.batches += 1

    def _choose(self, spec, unchosen):
        if self.contention > 0:
            self.contention -= 1
            return {"state": "Contention", "gameServerName": ""}
        action = spec.get("counters", {}).get("players", {})
        for selector in spec["selectors"]:
            for sidecar in unchosen:
                with sidecar.lock:
                    if matches(sidecar, selector):
                        unchosen.remove(sidecar)
                        sidecar.allocate(int(action["amount"]) if action.get("action") ==
                                         "Increment" else 0)
                        return {"state": "Allocated", "gameServerName": sidecar.name,
                                "metadata": {"annotations": dict(sidecar.annotations)},
                                **sidecar.place}
        return {"state": "UnAllocated", "gameServerName": ""}

    def handle_error(self, request, client_address):
        """A hub that stops hangs up."""


def matches(sidecar, selector):
    count, capacity = sidecar.counters["players"]
    wanted = selector.get("counters", {}).get("players", {}).get("minAvailable", 0)
    return (selector["matchLabels"] == {"agones.dev/fleet": FLEET}
            and selector.get("gameServerState", "Ready") == sidecar.states[-1]
            and capacity - count >= int(wanted))


class Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        cluster = self.server
        request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        if not cluster.admits(self.headers):
            self.refuse(401, "Unauthorized")
        elif self.path.split("?")[0] != cluster.route:
            self.refuse(404, "the server could not find the requested resource")
        elif (self.headers["Content-Type"], request["apiVersion"], request["kind"]) != (
                "application/json", GROUP, "GameServerAllocation"):
            self.refuse(400, "that is no GameServerAllocation")
        else:
            self.reply(201, {**request, "status": cluster.allocate(request)})

    def do_GET(self):
        """What a kube-apiserver in front of it needs to know."""
        self.reply(200 if self.path.split("?")[0] == f"/apis/{GROUP}" else 404, {
            "kind": "APIResourceList", "apiVersion": "v1", "groupVersion": GROUP, "resources": [
                {"name": "gameserverallocations", "singularName": "gameserverallocation",
                 "namespaced": True, "kind": "GameServerAllocation", "verbs": ["create"]}]})

    def refuse(self, status, message):
        self.server.outcomes.append(status)
        self.reply(status, {"kind": "Status", "status": "Failure", "message": message})

    def reply(self, status, body):
        text = json.dumps(body).encode()
        self.send_response(status)
        self.send_header("Content-Type", "application/json")
        self.send_header("Content-Length", str(len(text)))
        self.end_headers()
        self.wfile.write(text)

    def log_message(self, *_):
        pass
