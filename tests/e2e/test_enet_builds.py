"""The link on an ENet that calls its own functions directly, as Ubuntu's build does."""

import os
import re
import struct
import subprocess
import threading
from pathlib import Path
from unittest import mock

import harness

DT_SONAME, DT_SYMBOLIC = 14, 16


def output_of(*command, **variables):
    return subprocess.run(command, env={**os.environ, **variables}, check=True, text=True,
                          stdout=subprocess.PIPE, stderr=subprocess.STDOUT).stdout


def symbolic_copy(library, folder):
    """Debian has no archive to link again with -Bsymbolic-functions. DT_SYMBOLIC has the loader
    bind the same way, and it takes the place of the library's name, which is not needed."""
    image = bytearray(library.read_bytes())
    start = int(re.search(r"at offset (\w+)", output_of("readelf", "-d", library))[1], 16)
    entry = struct.Struct("=QQ" if image[4] == 2 else "=II")
    at = next(at for at in range(start, len(image), entry.size)
              if entry.unpack_from(image, at)[0] == DT_SONAME)
    entry.pack_into(image, at, DT_SYMBOLIC, 0)
    (folder / library.name).write_bytes(image)
    return folder / library.name


def enet_of(program):
    return Path(re.search(r"libenet\S* => (\S+)", output_of("ldd", harness.program(program)))[1])


def exports(path):
    listing = output_of("nm", "--dynamic", "--defined-only", "--format=just-symbols", path)
    return set(listing.split())


class SymbolicEnet(harness.TestCase):
    def setUp(self):
        self.original = enet_of("ratsnake-server")
        self.copy = symbolic_copy(self.original, self.folder())
        patch = mock.patch.dict(os.environ, LD_LIBRARY_PATH=str(self.copy.parent))
        patch.start()
        self.addCleanup(patch.stop)
        self.assertEqual({enet_of("ratsnake-server"), enet_of("ratsnake-swarm")}, {self.copy})

    def test_the_copy_ignores_earlier_definitions_of_its_functions(self):
        bindings = output_of("true", LD_PRELOAD=f"{self.original} {self.copy}", LD_BIND_NOW="1",
                             LD_DEBUG="bindings")
        sources = re.findall(rf"binding file {re.escape(str(self.copy))} \S+ to (\S+)", bindings)
        self.assertTrue(sources)
        self.assertNotIn(str(self.original), sources)

    def test_no_program_defines_a_function_of_enets(self):
        functions = {name for name in exports(self.copy) if name.startswith("enet_")}
        self.assertIn("enet_socket_send", functions)
        for program in harness.BIN_DIR.glob("ratsnake*"):
            self.assertEqual(exports(program) & functions, set(), program)

    def test_the_links_tests_pass(self):
        for name in ("link", "guard", "port"):
            result = harness.run(f"../tests/link/link.{name}")
            self.assertEqual(result.returncode, 0, result.stdout + result.stderr)

    def test_a_match_is_played_under_100_empty_datagrams_a_second(self):
        server = self.server()
        over = threading.Event()
        sent = []

        def send_empty_datagrams():
            with harness.udp_socket() as stranger:
                while len(sent) < 100 * harness.PATIENCE and not over.wait(0.01):
                    sent.append(stranger.sendto(b"", ("127.0.0.1", server.port)))

        sender = threading.Thread(target=send_empty_datagrams)
        sender.start()
        try:
            report = self.swarm(server.address, clients=8, seconds=3).wait()
        finally:
            over.set()
            sender.join()
        self.assert_played_cleanly(report)
        harness.wait_for(
            lambda: server.metrics()["ratsnake_packets_malformed_total"] == len(sent),
            "every empty datagram to be counted", 10)
