"""The game's port as other hosts and IPv6 see it. Each test has a network of its own."""

import json
import socket
import subprocess
import sys

import harness
from test_addresses import in_own_network, ip
from test_strangers import ASK_INFO, KNOCK, MARK


def search_as_the_other_host():
    """Asks as the game does, until the expected number of servers have told their status."""
    print(flush=True)
    port, expected = json.loads(input())
    ip("address", "add", "192.0.2.9/24", "dev", "far")
    ip("link", "set", "far", "up")
    found = set()
    with socket.socket(socket.AF_INET, socket.SOCK_DGRAM) as searcher:
        searcher.setsockopt(socket.SOL_SOCKET, socket.SO_BROADCAST, 1)
        searcher.settimeout(0.5)
        for _ in range(20):
            searcher.sendto(ASK_INFO, ("192.0.2.255", port))
            try:
                while len(found) < expected:
                    reply, source = searcher.recvfrom(1400)
                    if reply.startswith(MARK + b"A"):
                        searcher.sendto(ASK_INFO + reply[5:], source)
                    elif reply.startswith(MARK + b"I"):
                        found.add(source[0])
                break
            except TimeoutError:
                pass
    print(json.dumps(sorted(found)))


class Networks(harness.TestCase):
    @in_own_network
    def test_a_search_from_another_host_finds_servers_that_are_bound_to_one_address(self):
        hosts = ["192.0.2.1", "192.0.2.2"]
        with subprocess.Popen(["unshare", "--net", sys.executable, "-B", __file__], text=True,
                              stdin=subprocess.PIPE, stdout=subprocess.PIPE) as other:
            other.stdout.readline()
            ip("link", "add", "near", "type", "veth", "peer", "name", "far", "netns",
               str(other.pid))
            ip("link", "set", "near", "up")
            for host in hosts:
                ip("address", "add", f"{host}/24", "dev", "near")

            # The cable is still dead at the far end, as it may be when a machine starts.
            port = self.server("--bind", hosts[0]).port
            self.server("--bind", hosts[1], "--port", str(port))
            found, _ = other.communicate(json.dumps([port, len(hosts)]) + "\n")
        self.assertEqual(json.loads(found), hosts)

    @in_own_network
    def test_webrtc_works_over_ipv6_and_replies_from_the_address_that_was_asked(self):
        ip("address", "add", "2001:db8::1/64", "dev", "lo", "nodad")
        ip("address", "add", "2001:db8::2/64", "dev", "lo", "nodad", "preferred_lft", "0")
        result = harness.run("../tests/link/link.webrtc", "--own-network")
        self.assertEqual(result.returncode, 0, result.stdout + result.stderr)

    @in_own_network
    def test_enet_is_not_offered_over_ipv6(self):
        port = self.server("--bind", "0.0.0.0").port
        with socket.socket(socket.AF_INET6, socket.SOCK_DGRAM) as stranger:
            stranger.settimeout(10)
            stranger.sendto(KNOCK, ("::1", port))
            stranger.sendto(KNOCK, ("::ffff:127.0.0.1", port))
            self.assertEqual(stranger.recvfrom(1400)[1][0], "::ffff:127.0.0.1")


if __name__ == "__main__":
    search_as_the_other_host()
