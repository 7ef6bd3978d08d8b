"""A server on a machine with several addresses. It listens on all, in a network of its own."""

import functools
import os
import socket
import subprocess
import sys
import unittest

import harness
from test_strangers import ASK_INFO, KNOCK, MARK


def ip(*words):
    subprocess.run(["ip", *words], check=True,
                   env={"PATH": os.environ["PATH"] + ":/usr/sbin:/sbin"})


def in_own_network(test):
    @functools.wraps(test)
    def run(self):
        if os.environ.get("TEST_OWN_NETWORK") == "1":
            ip("link", "set", "lo", "up")
            return test(self)
        inner = subprocess.run([*harness.OWN_NETWORK, sys.executable, "-Bm", "unittest", self.id()],
                               env={**os.environ, "TEST_OWN_NETWORK": "1"}, text=True,
                               cwd=harness.ROOT / "tests/e2e", capture_output=True)
        self.assertEqual(inner.returncode, 0, inner.stderr)
    return unittest.skipUnless(harness.has_own_network(), "no network namespace can be made")(run)


class Addresses(harness.TestCase):
    @in_own_network
    def test_a_reply_leaves_from_the_address_that_was_asked(self):
        ip("address", "add", "192.0.2.1/24", "dev", "lo")
        server = self.server("--bind", "0.0.0.0")
        ip("address", "add", "192.0.2.2/24", "dev", "lo")

        hosts = ["127.0.0.1", "127.0.0.2", "192.0.2.1", "192.0.2.2"]
        for host in hosts:
            self.assertEqual(self.who_answers(host, server.port), {(host, server.port)})
        self.assertEqual(self.who_answers("127.255.255.255", server.port),
                         {("127.0.0.1", server.port)})
        swarms = [self.swarm(f"{host}:{server.port}") for host in hosts]
        server.wait_for_players(len(hosts))
        server.wait_for_ticks(10)
        for swarm in swarms:
            self.assert_played_cleanly(swarm.stop())

    def who_answers(self, host, port):
        """The sources of a cookie, a challenge and a status."""
        with harness.udp_socket() as stranger:
            stranger.setsockopt(socket.SOL_SOCKET, socket.SO_BROADCAST, 1)

            def ask(question):
                stranger.sendto(question, (host, port))
                return stranger.recvfrom(1400)

            cookie, challenge = ask(KNOCK), ask(ASK_INFO)
            status = ask(ASK_INFO + challenge[0][5:])
        self.assertEqual([reply[:5] for reply, _ in (cookie, challenge, status)],
                         [MARK + b"s", MARK + b"A", MARK + b"I"])
        return {source for _, source in (cookie, challenge, status)}
