"""A stand-in for one GameServer and its Agones sidecar's REST interface, as strict as the real one.

Like that, it answers a write at once and makes it half a second later, over whatever an allocator
has done meanwhile. Of several states that are asked for in that time, the last one counts.
"""

import copy
import itertools
import json
import threading
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from harness import wait_for

STATES = {"/ready": "Ready", "/allocate": "Allocated", "/shutdown": "Shutdown"}
STAMP = "agones.dev/last-allocated"
FINGERPRINT = "agones.dev/sdk-fingerprint"
_numbers = itertools.count(1)


class Sidecar(ThreadingHTTPServer):
    """It holds a loopback port from the start, but refuses connections until start().

    `states`, `counters` and `annotations` are the GameServer as Kubernetes has it. `place` is its
    address and ports. While `writes` is cleared nothing is written, and while `responsive` is
    cleared nothing is answered.
    """

    def __init__(self, counters=("players",), delay=0.5):
        super().__init__(("127.0.0.1", 0), Handler, bind_and_activate=False)
        self.server_bind()
        self.env = {"AGONES_SDK_HTTP_PORT": str(self.server_port)}
        self.name = f"ratsnake-{next(_numbers):03}"
        self.states = ["Scheduled"]
        self.counters = {name: (0, 256) for name in counters}
        self.annotations = {}
        self.place = {"address": "", "addresses": [], "ports": []}
        self.calls = []  # (method, path, status)
        self.responsive, self.writes = threading.Event(), threading.Event()
        self.responsive.set()
        self.writes.set()
        self.held = 0
        self.written = []  # each value that it has given a counter
        self.on_call = lambda path: None
        self.lock = threading.RLock()
        self._delay = delay
        self._queue = {}  # what is to be written: (when, its value)
        self._stale = None
        self._thread = threading.Thread(target=self.serve_forever, args=(0.02,))

    def start(self):
        self.server_activate()
        self._thread.start()

    def stop(self):
        self.responsive.set()
        if self._thread.is_alive():
            self.shutdown()
        self.server_close()

    def schedule(self, address, port, external_ip=None):
        """Gives it a node and a TCPUDP port there."""
        self.place = {
            "address": address,
            "addresses": [{"type": "InternalIP", "address": "127.0.0.9"}] +
                         [{"type": "ExternalIP", "address": external_ip}] * bool(external_ip),
            "ports": [{"name": f"game-{kind}", "port": port} for kind in ("tcp", "udp")]}

    def allocate(self, increment=0):
        """What an allocator does. With no action on the counter, that stays as it is."""
        with self.lock:
            self._write_state("Allocated")
            if increment:
                count, capacity = self.counters["players"]
                self.counters["players"] = (min(count + increment, capacity), capacity)

    def fall_behind(self, behind=True):
        """The sidecar reads from a cache, which is now stale until it is told otherwise."""
        with self.lock:
            self._stale = copy.deepcopy(self._truth()) if behind else None

    def count(self, path, method=None):
        return sum(call[1] == path and method in (None, call[0]) for call in self.calls)

    def wait_for_looks(self, count):
        goal = self.count("/gameserver") + count
        wait_for(lambda: self.count("/gameserver") >= goal, "the server to look again")

    def handle_error(self, request, client_address):
        """A server may hang up on a call that was held."""

    def _truth(self):
        return self.states[-1], self.annotations, self.counters

    def _write_state(self, state):
        if state == "Allocated":
            self.annotations[STAMP] = f"2026-01-01T00:00:00.{next(_numbers):09}Z"
        if state != self.states[-1]:
            self.states.append(state)

    def _enqueue(self, key, value):
        self._queue[key] = (self._queue.get(key, [time.monotonic() + self._delay])[0], value)

    def service_actions(self):
        with self.lock:
            for (kind, name), (due, value) in list(self._queue.items()):
                if due > time.monotonic() or self._stale or not self.writes.is_set():
                    return
                if kind == "counter":
                    self.counters[name] = self._projected(name, self.counters)
                    self.written.append(self.counters[name])
                elif kind == "annotation":
                    self.annotations[f"agones.dev/sdk-{name}"] = value
                else:
                    self._write_state(value)
                del self._queue[kind, name]

    def answer(self, method, path, body):
        """Returns the status and the reply."""
        state, annotations, counters = self._stale or self._truth()
        if (method, path) == ("GET", "/gameserver"):
            return 200, {"object_meta": {"name": self.name, "annotations": dict(annotations)},
                         "status": {"state": state, **self.place, "counters": {
                             name: as_json(counter) for name, counter in counters.items()}}}
        if method != "GET" and not isinstance(body, dict):
            return 400, {"message": "a JSON object is needed"}
        if method in ("GET", "PATCH") and path.startswith("/v1beta1/counters/"):
            return self._answer_for_counter(path.rsplit("/", 1)[1], body, counters)
        if (method, path) == ("PUT", "/metadata/annotation"):
            self._enqueue(("annotation", body["key"]), body["value"])
        elif method == "POST" and path in STATES:
            self._enqueue(("state", None), STATES[path])
        elif (method, path) != ("POST", "/health"):
            return 404, {"message": "not found"}
        return 200, {}

    def _waiting(self, name):
        return self._queue.get(("counter", name), (0, {}))[1]

    def _projected(self, name, counters):
        count, capacity = apply(self._waiting(name), counters[name])
        return max(0, min(count, capacity)), capacity

    def _answer_for_counter(self, name, body, counters):
        if name not in counters:
            return 500, {"message": f"counter not found: {name}"}
        if body is not None:
            if not all(isinstance(number, str) for number in body.values()):
                return 400, {"message": "numbers are strings"}
            asked, waiting = {key: int(body[key]) for key in body}, self._waiting(name)
            earlier = 0 if "count" in asked else waiting.get("countDiff", 0)
            change = {**waiting, **asked, "countDiff": earlier + asked.get("countDiff", 0)}
            count, capacity = apply(change, counters[name])
            if ("count" in asked or asked.get("countDiff")) and not 0 <= count <= capacity:
                return 500, {"message": "out of range"}
            self._enqueue(("counter", name), change)
        return 200, {"name": name, **as_json(self._projected(name, counters))}


def apply(change, counter):
    return (change.get("count", counter[0]) + change.get("countDiff", 0),
            change.get("capacity", counter[1]))


def as_json(counter):
    return {"count": str(counter[0]), "capacity": str(counter[1])}


class Handler(BaseHTTPRequestHandler):
    def answer(self):
        sidecar = self.server
        text = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        sidecar.held += not sidecar.responsive.is_set()
        sidecar.responsive.wait()
        with sidecar.lock:
            status, reply = sidecar.answer(self.command, self.path, json.loads(text or "null"))
            sidecar.on_call(self.path)
            sidecar.calls.append((self.command, self.path, status))
        self.send_response(status)
        self.end_headers()
        self.wfile.write(json.dumps(reply).encode())

    do_GET = do_POST = do_PUT = do_PATCH = answer

    def log_message(self, *_):
        pass
