"""The benchmark runs and reports. Nothing here judges its timings."""

import math
import os
import re
import signal
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

import harness

PROGRAMS = Path(os.environ["TEST_BIN_DIR"])
BENCH = [PROGRAMS.parent / "tools/bench/ratsnake-bench", "--programs", PROGRAMS]

# Stand-ins for a server that sheds snapshots only when its snakes are long, and for its swarm.
SERVER = """
import http.server, itertools, re, signal, sys
flags = " ".join(sys.argv)
readings = itertools.count()
class Metrics(http.server.BaseHTTPRequestHandler):
    def do_GET(self):
        count = next(readings)
        values = dict(players=64, ticks_total=count, ticks_late_total=0, ticks_skipped_total=0,
                      snapshots_shed_total=count if "start_length=1000" in flags else 0)
        self.send_response(200)
        self.end_headers()
        self.wfile.write("".join(f"\\nratsnake_{k} {v}" for k, v in values.items()).encode())
signal.signal(signal.SIGTERM, lambda *_: sys.exit())
port = int(re.search("admin.port=([0-9]+)", flags)[1])
http.server.HTTPServer(("127.0.0.1", port), Metrics).serve_forever()
"""
SWARM = """print('{"joined": 64, "dropped": 0, "decode_errors": 0}')"""


class Bench(unittest.TestCase):
    def bench(self, *flags):
        return subprocess.run([*BENCH, *flags], capture_output=True, text=True, timeout=200)

    def test_a_soak_verifies_the_replays_that_it_made(self):
        done = self.bench("--soak", "2")
        self.assertEqual(done.returncode, 0, done.stderr)
        self.assertRegex(done.stdout, r"\n0 errors; [1-9]\d* replays, all verified")
        megabytes = float(done.stdout.splitlines()[1].split()[-1])
        self.assertTrue(math.isfinite(megabytes) and megabytes > 1)

    def test_a_load_is_not_carried_while_snapshots_are_shed(self):
        with tempfile.TemporaryDirectory() as folder:
            for name, text in ("ratsnake-server", SERVER), ("ratsnake-swarm", SWARM):
                Path(folder, name).write_text(f"#!{sys.executable}\n{text}")
                Path(folder, name).chmod(0o755)
            done = self.bench("--programs", folder, "--only", "room", "--seconds", "1")
        self.assertEqual(done.returncode, 1, done.stdout + done.stderr)
        self.assertRegex(done.stdout, r" 120 .*\nroom +64 +1000 .*\n  not carried: .* shed ")

    def test_the_hub_seats_every_player_of_its_benchmark_though_it_closes_idle_connections(self):
        bench = subprocess.Popen([*BENCH, "--hub", "--seconds", "1"], stdout=subprocess.PIPE,
                                 stderr=subprocess.PIPE, text=True)
        self.addCleanup(harness.TestCase.end_process, bench)
        harness.wait_for(lambda: len(os.listdir(f"/proc/{bench.pid}/fd")) > 100, "its members")
        bench.send_signal(signal.SIGSTOP)
        harness.wait_for(lambda: f"pid={bench.pid}," in subprocess.check_output(
            ["ss", "-Htnp", "state", "close-wait"], text=True), "the hub to close a connection")
        bench.send_signal(signal.SIGCONT)
        report, errors = bench.communicate(timeout=200)
        self.assertEqual(bench.returncode, 0, errors)
        self.assertRegex(report, r"\n +100 .*\n +1000 .*\nA request costs \d")

    def test_tournaments_are_rated_by_the_ticks_played_unless_a_bot_had_a_fault(self):
        with tempfile.TemporaryDirectory() as folder:
            sim = Path(folder, "ratsnake-sim")
            for faults, status in (0, 0), (1, 1):
                standings = f'{{"ticks": 6e9, "standings": [{{"faults": {faults}}}]}}'
                sim.write_text(f"#!/bin/sh\necho '{standings}'\n")
                sim.chmod(0o755)
                done = self.bench("--programs", folder, "--tournament", "1..1")
                self.assertEqual(done.returncode, status, done.stderr)
                self.assertEqual(len(re.findall(r"built-in .* \d{6,}\n", done.stdout)),
                                 0 if faults else 5)

    def test_an_unknown_load_is_refused_with_the_choices(self):
        done = self.bench("--only", "crowd")
        self.assertEqual(done.returncode, 2)
        self.assertIn("one-view", done.stderr)

    def test_two_benchmarks_at_once_are_refused(self):
        done = self.bench("--hub", "--against", PROGRAMS)
        self.assertEqual(done.returncode, 2)
        self.assertIn("only one of", done.stderr)
