"""A stand-in for the Agones sidecar's REST interface, as strict as the real one."""

import json
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

STATES = {"/ready": "Ready", "/allocate": "Allocated", "/shutdown": "Shutdown"}


class Sidecar(ThreadingHTTPServer):
    """It holds a loopback port from the start, but refuses connections until start()."""

    def __init__(self, counters=("players",)):
        super().__init__(("127.0.0.1", 0), Handler, bind_and_activate=False)
        self.server_bind()
        self.env = {"AGONES_SDK_HTTP_PORT": str(self.server_port)}
        self.states = ["Scheduled"]
        self.counters = {name: (0, 0) for name in counters}
        self.annotations = {}
        self.calls = []  # (path, status)
        self.responsive = threading.Event()
        self.responsive.set()
        self.held = 0
        self._thread = threading.Thread(target=self.serve_forever, args=(0.05,))

    def start(self):
        self.server_activate()
        self._thread.start()

    def stop(self):
        self.responsive.set()
        if self._thread.is_alive():
            self.shutdown()
        self.server_close()

    def count(self, path):
        return sum(called == path for called, _ in self.calls)

    def handle_error(self, request, client_address):
        """A server may hang up on a call that was held."""

    def answer(self, method, path, body):
        """Returns the status and the reply."""
        if (method, path) == ("GET", "/gameserver"):
            return 200, {"status": {"state": self.states[-1]}}
        if not isinstance(body, dict):
            return 400, {"message": "a JSON object is needed"}
        if method == "PATCH" and path.startswith("/v1beta1/counters/"):
            return self._set_counter(path.rsplit("/", 1)[1], body)
        if (method, path) == ("PUT", "/metadata/annotation"):
            self.annotations[body["key"]] = body["value"]
        elif method == "POST" and path in STATES:
            if STATES[path] != self.states[-1]:
                self.states.append(STATES[path])
        elif (method, path) != ("POST", "/health"):
            return 404, {"message": "not found"}
        return 200, {}

    def _set_counter(self, name, body):
        if name not in self.counters:
            return 500, {"message": f"counter not found: {name}"}
        if not all(isinstance(body.get(key), str) for key in ("count", "capacity")):
            return 400, {"message": "numbers are strings"}
        if int(body["count"]) > int(body["capacity"]):
            return 500, {"message": "out of range"}
        self.counters[name] = (int(body["count"]), int(body["capacity"]))
        return 200, {"name": name, **body}


class Handler(BaseHTTPRequestHandler):
    def answer(self):
        sidecar = self.server
        text = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        sidecar.held += not sidecar.responsive.is_set()
        sidecar.responsive.wait()
        status, reply = sidecar.answer(self.command, self.path, json.loads(text or "null"))
        sidecar.calls.append((self.path, status))
        self.send_response(status)
        self.end_headers()
        self.wfile.write(json.dumps(reply).encode())

    do_GET = do_POST = do_PUT = do_PATCH = answer

    def log_message(self, *_):
        pass
