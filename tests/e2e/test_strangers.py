"""What the game port does with datagrams that come from no player."""

import random
import struct
import zlib

import harness

MARK = b"\xff" * 4
KNOCK = MARK + b"r\x01" + bytes(8)
ASK_INFO = MARK + b"TSource Engine Query\0"


def connect(cookie, connection_id):
    """ENet's connect command, which opens a handshake that is never finished."""
    command = struct.pack(">BBHHBB10I", 0x82, 0xFF, 1, 0, 0xFF, 0xFF, 1200, 65536, 2, 0, 0, 5000,
                          2, 2, connection_id, cookie)
    header = b"\x8f\xff\0\0"
    return header + struct.pack(">I", zlib.crc32(header + bytes(4) + command)) + command


def junk(draw, cookie):
    whole = draw.choice([KNOCK, ASK_INFO, connect(cookie, 1)])
    return draw.choice([
        draw.randbytes(draw.choice([0, 1, 8, 60, 300, 1400, 5000])),
        struct.pack(">H", draw.randrange(16)) + draw.randbytes(20),  # for a player's slot
        whole[:draw.randrange(len(whole))],
        whole,
        connect(draw.getrandbits(32), draw.getrandbits(32))])


class Strangers(harness.TestCase):
    def stranger(self, server):
        opened = harness.udp_socket()
        self.addCleanup(opened.close)
        opened.connect(("127.0.0.1", server.port))
        return opened

    def send_junk(self, server, draw, count):
        """From one new port. Returns when the server has read it, or dropped it."""
        def handled():
            metrics = server.metrics()
            return (metrics["ratsnake_received_datagrams_total"]
                    + metrics["ratsnake_socket_drops_total"])
        stranger = self.stranger(server)
        stranger.send(KNOCK)
        cookie = struct.unpack(">I", stranger.recv(100)[10:])[0]
        goal = handled() + count
        for datagram in draw.choices([junk(draw, cookie) for _ in range(200)], k=count):
            stranger.send(datagram)
        harness.wait_for(lambda: handled() >= goal, "the junk to be read")

    def test_100000_junk_datagrams_drop_nobody_and_take_no_memory(self):
        server = self.server(settings={"server.max_per_address": None})
        swarm = self.swarm(server.address, clients=16)
        server.wait_for_players(16)
        server.wait_for_ticks(60)
        draw = random.Random(5)
        before = server.metrics()
        for _ in range(50):
            self.send_junk(server, draw, 2000)
        after = server.metrics()

        self.assertGreater(after["ratsnake_connections"], 16, "no handshake was left half open")
        self.assert_played_cleanly(self.swarm(server.address, seconds=0.2).wait())
        self.assert_played_cleanly(swarm.stop())
        self.assertGreater(after["ratsnake_packets_malformed_total"], 5000)
        self.assertGreater(after["ratsnake_bad_cookies_total"], 1000)
        if not harness.SANITIZED:  # which holds on to freed memory
            memory = "process_resident_memory_bytes"
            self.assertLess(after[memory] - before[memory], 1 << 20)

    def query(self, stranger, kind):
        question = ASK_INFO if kind == b"T" else MARK + kind
        stranger.send(question + MARK)
        challenge = stranger.recv(1400)
        self.assertEqual(challenge[:5], MARK + b"A")
        stranger.send(question + challenge[5:])
        return stranger.recv(1400)[4:]

    def test_a_status_query_shows_the_server_its_players_and_its_rules(self):
        server = self.server(settings={"server.name": "The Den", "server.max_players": 9,
                                       "server.password": "x", "rules.seats": 5})
        self.swarm(server.address, "--name", "Zoë", "--password", "x")
        server.wait_for_players(1)
        stranger = self.stranger(server)
        self.assertRegex(self.query(stranger, b"T"),
                         b"^I\x11The Den\0hunt\0ratsnake\0Ratsnake\0\0\0\x01\x09\0dl\x01\0")
        self.assertEqual(self.query(stranger, b"U")[:-8], "D\x01\0Zoë\0".encode())
        self.assertIn(b"\0seats\x005\0", self.query(stranger, b"V"))

    def test_one_address_cannot_take_every_connection(self):
        server = self.server(settings={"server.max_players": 1, "server.max_per_address": 32})
        for _ in range(144):  # all that one address may have
            stranger = self.stranger(server)
            stranger.send(KNOCK)
            stranger.send(connect(struct.unpack(">I", stranger.recv(64)[10:14])[0], 1))
            self.assertNotEqual(stranger.recv(1500)[:5], MARK + b"t", "told that it is busy")

    def test_queries_can_be_switched_off(self):
        stranger = self.stranger(self.server(settings={"server.query": "off"}))
        stranger.send(ASK_INFO)
        stranger.send(KNOCK)
        self.assertEqual(stranger.recv(100)[:5], MARK + b"s")
