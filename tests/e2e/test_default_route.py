"""The address that a server gives out, on a machine with several networks."""

import os
import unittest

import harness

NETWORKS = """
ip link set lo up
for n in 1 2; do
    ip link add net$n type veth peer name end$n
    ip address add 192.0.2.$((n * 64 + 1))/26 dev net$n
    ip link set end$n up && ip link set net$n up
    until ip link show net$n | grep -q 'state UP'; do :; done
done
ip route add default dev net$1 metric 10
ip route add default dev net$((3 - $1)) metric 20
shift
exec "$@"
"""


@unittest.skipUnless(harness.has_own_network(), "this system gives no network namespace")
class DefaultRoute(harness.TestCase):
    def test_the_invite_names_the_address_of_the_default_route(self):
        for preferred, address in (("1", "192.0.2.65"), ("2", "192.0.2.129")):
            server = self.server("--bind", "0.0.0.0",
                                 wrapper=(*harness.OWN_NETWORK, "sh", "-ec", NETWORKS, "sh",
                                          preferred),
                                 env={"PATH": os.environ["PATH"] + ":/usr/sbin:/sbin"})
            self.assertEqual(server.invite.split(":")[0], address)
