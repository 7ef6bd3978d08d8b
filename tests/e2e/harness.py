"""Starts the built programs for end-to-end tests, on loopback, and waits for conditions."""

import json
import os
import re
import shutil
import signal
import socket
import subprocess
import tempfile
import threading
import time
import unittest
import urllib.error
import urllib.request
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
BIN_DIR = Path(os.environ.get("TEST_BIN_DIR", ROOT / "build/test/bin")).resolve()
SANITIZED = os.environ.get("TEST_SANITIZED") == "1"
PATIENCE = 60  # seconds; only a failing test waits this long

# A slow snake with no hunger and nothing to hit: the arena of Waves has no walls.
OPEN_FIELD = {"rules.mode": "waves", "rules.bots": 0, "rules.wave_mushrooms": 0,
              "rules.obstacle_cover_percent": 0, "rules.snake_speed": 40,
              "rules.hunger_seconds": 3000}

_direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
OWN_NETWORK = ["unshare", *([] if os.getuid() == 0 else ["--map-root-user"]), "--net"]


def has_own_network():
    return subprocess.run([*OWN_NETWORK, "true"], capture_output=True).returncode == 0


def program(name):
    return str(BIN_DIR / name)


def environment(extra=None):
    """This process's environment without anything that would configure a server."""
    kept = {key: value for key, value in os.environ.items()
            if not key.startswith(("RATSNAKE_", "AGONES_"))}
    return {**kept, **(extra or {})}


def run(name, *arguments, env=None, patience=PATIENCE):
    """Runs a program to its end."""
    return subprocess.run([program(name), *map(str, arguments)], env=environment(env),
                          stdin=subprocess.DEVNULL, capture_output=True, encoding="utf-8",
                          errors="replace", timeout=patience)


def wait_for(condition, what="the condition", seconds=PATIENCE):
    """Returns the first true value of condition()."""
    deadline = time.monotonic() + seconds
    while not (value := condition()):
        if time.monotonic() > deadline:
            raise AssertionError(f"gave up waiting for {what}")
        time.sleep(0.03)
    return value


def udp_socket():
    """A socket on a free loopback port."""
    opened = socket.socket(socket.AF_INET, socket.SOCK_DGRAM)
    opened.bind(("127.0.0.1", 0))
    opened.settimeout(PATIENCE)
    return opened


class Server:
    """A running ratsnake-server. `wrapper` is a command to start it under."""

    DEFAULTS = {"admin.port": 0, "server.max_per_address": 0}
    PROGRAM = "ratsnake-server"

    def __init__(self, data_dir, *arguments, settings=None, env=None, wrapper=(), name=None,
                 **popen):
        self.data_dir = data_dir and Path(data_dir)
        self.env = env
        self.arguments = ["--bind", "127.0.0.1", "--port", "0"]
        if data_dir:
            self.arguments += ["--data-dir", str(data_dir)]
        for key, value in {**self.DEFAULTS, **(settings or {})}.items():
            if value is not None:
                self.arguments += ["--set", f"{key}={value}"]
        self.arguments += map(str, arguments)
        self.lines = []
        self.process = subprocess.Popen(
            [*wrapper, program(name or self.PROGRAM), *self.arguments], env=environment(env),
            stdin=subprocess.DEVNULL, stdout=subprocess.PIPE, stderr=subprocess.STDOUT,
            encoding="utf-8", errors="replace", **popen)
        self._reader = threading.Thread(target=self._read_log, daemon=True)
        self._reader.start()

    def _read_log(self):
        with self.process.stdout as output:
            for line in output:
                self.lines.append(line.rstrip("\n"))

    def wait_until_ready(self):
        self.port = int(self.wait_for_log(r"listening on [\d.]+:(\d+)")[1])
        self.address = f"127.0.0.1:{self.port}"
        self.invite = self.wait_for_log(r"invite ([^\s\"]+)")[1]
        self.admin_port = int(self.wait_for_log(r"admin at http://[\d.]+:(\d+)")[1])

    @property
    def log(self):
        return "\n".join(self.lines)

    def wait_for_log(self, pattern):
        """Returns the first match of a regular expression in the log."""
        def search():
            ended = not self._reader.is_alive()
            match = re.search(pattern, self.log)
            if ended and not match:
                raise AssertionError(f"the server ended without logging {pattern}:\n{self.log}")
            return match
        return wait_for(search, f"{pattern} in the log")

    def http(self, method, path, body=None, token=None):
        """Returns the status and the text. A body that is not bytes is sent as JSON."""
        if body is not None and not isinstance(body, bytes):
            body = json.dumps(body).encode()
        request = urllib.request.Request(
            f"http://127.0.0.1:{self.admin_port}{path}", body, method=method,
            headers={"Authorization": f"Bearer {token}"} if token else {})
        try:
            reply = _direct.open(request, timeout=PATIENCE)
        except urllib.error.HTTPError as refusal:
            reply = refusal
        with reply:
            return reply.status, reply.read().decode()

    @property
    def token(self):
        return (self.data_dir / "admin.token").read_text().strip()

    def get(self, path):
        status, text = self.http("GET", path, token=self.token)
        assert status == 200, text
        return json.loads(text)

    def post(self, path, body=None):
        """Returns the status and the parsed reply."""
        status, text = self.http("POST", path, body, self.token)
        return status, json.loads(text)

    def metrics(self):
        lines = self.http("GET", "/metrics")[1].splitlines()
        return {name: float(value) for name, value in
                (line.rsplit(" ", 1) for line in lines if not line.startswith("#"))}

    def wait_for_players(self, count):
        """Returns /v1/players once it lists exactly that many people."""
        wait_for(lambda: len(self.get("/v1/players")) == count, f"{count} players")
        return self.get("/v1/players")

    def wait_for_ticks(self, count):
        goal = self.metrics()["ratsnake_ticks_total"] + count
        wait_for(lambda: self.metrics()["ratsnake_ticks_total"] >= goal, f"{count} ticks")

    def command(self, *arguments):
        """Runs the same program with this one's settings: for ctl and --healthcheck."""
        return run(self.PROGRAM, *self.arguments, *arguments, env=self.env)

    def wait(self):
        """Returns the exit status."""
        status = self.process.wait(PATIENCE)
        self._reader.join(PATIENCE)
        return status

    def stop(self, number=signal.SIGTERM):
        self.process.send_signal(number)
        return self.wait()


class Swarm:
    """A running ratsnake-swarm. With no `seconds` it plays until stop()."""

    def __init__(self, address, *arguments, clients=1, seconds=250, env=None):
        self.process = subprocess.Popen(
            [program("ratsnake-swarm"), address, "--clients", str(clients), "--seconds",
             str(seconds), "--json", *map(str, arguments)], env=environment(env),
            stdin=subprocess.DEVNULL, stdout=subprocess.PIPE, stderr=subprocess.PIPE,
            encoding="utf-8", errors="replace")

    def wait(self):
        """Returns its report, with its exit `status` and its `errors` added."""
        output, errors = self.process.communicate(timeout=PATIENCE)
        assert output and "Sanitizer" not in errors, errors
        return {**json.loads(output), "status": self.process.returncode, "errors": errors}

    def _sleeps(self):
        status = Path(f"/proc/{self.process.pid}/status").read_text()
        return int(re.search(r"^voluntary_ctxt_switches:\s+(\d+)", status, re.M)[1])

    def stop(self):
        """First lets it read what it has been sent: a server lists a player before the client has
        seen its welcome. It sleeps between turns, and each client reads in one turn of eight."""
        if self.process.poll() is None:
            goal = self._sleeps() + 16
            wait_for(lambda: self.process.poll() is not None or self._sleeps() >= goal, "its turns")
        return self.interrupt()

    def interrupt(self):
        self.process.send_signal(signal.SIGINT)
        return self.wait()


class TestCase(unittest.TestCase):
    """Whatever a test starts or makes through these methods is gone when it ends."""

    def folder(self):
        path = tempfile.mkdtemp(prefix="ratsnake-")
        self.addCleanup(shutil.rmtree, path, ignore_errors=True)
        return Path(path)

    def free_port(self):
        """A number that stays free for UDP and TCP, for a program that cannot pick its own or must
        come back to it. The system hands out none so low, and other tests see the claim on it."""
        lowest_handed_out = Path("/proc/sys/net/ipv4/ip_local_port_range").read_text().split()[0]
        for number in range(int(lowest_handed_out) - 1, 1024, -1):
            claim = socket.socket(socket.AF_UNIX)
            try:
                claim.bind(f"\0ratsnake-test-port-{number}")
                for kind in socket.SOCK_DGRAM, socket.SOCK_STREAM:
                    with socket.socket(type=kind) as probe:
                        probe.bind(("127.0.0.1", number))
            except OSError:
                claim.close()
                continue
            self.addCleanup(claim.close)
            return number
        self.fail("no port is free below those that the system hands out")

    def server(self, *arguments, data_dir="", kind=Server, **options):
        """A server that is ready, on free ports, with no limits by address.

        `settings` maps SECTION.KEY to a value. `data_dir` is a new folder unless one is given;
        None leaves it to the server. One that still runs at the end must stop with status 0.
        """
        server = kind(self.folder() if data_dir == "" else data_dir, *arguments, **options)
        self.addCleanup(server.process.kill)
        self.addCleanup(self._stop_cleanly, server)
        server.wait_until_ready()
        return server

    def _stop_cleanly(self, server):
        if server.process.returncode is None:
            self.assertEqual(server.stop(), 0, server.log[-4000:])

    def swarm(self, address, *arguments, **options):
        swarm = Swarm(address, *arguments, **options)
        self.addCleanup(self.end_process, swarm.process)
        return swarm

    @staticmethod
    def end_process(process):
        with process:
            process.kill()

    def assert_played_cleanly(self, report):
        self.assertEqual((report["status"], report["joined"], report["dropped"],
                          report["decode_errors"]), (0, report["clients"], 0, 0), report)
