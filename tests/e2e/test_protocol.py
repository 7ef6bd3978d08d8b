"""docs/protocol.md is enough to decode what the server sends, and what version 1 sent.

tests/protocol/transcript.h describes the transcripts.
"""

import hashlib
import json
import re
import unittest
from dataclasses import astuple
from itertools import islice

import harness
from snapshot_decoder import WRAP, Receiver

STORED = harness.ROOT / "tests/formats/session-1.txt"
STORED_COUNT = 454
STORED_PARTY = harness.ROOT / "tests/formats/session-1-party.txt"
STORED_PARTY_COUNT = 450
STORED_FIELDS = harness.ROOT / "tests/formats/fields-1.txt"
PARTY_SEED = 1
ROUND_START = 3  # in ServerMessage
ROUND = 1  # in RoundStart
UNIT = 4096


def varint(stream):
    value = 0
    for place, byte in enumerate(stream):
        value += (byte % 128) << (7 * place)
        if byte < 128:
            return value
    return None


def fields(message):
    """A Protocol Buffers message's fields by number, if they are varints or have a length."""
    stream, found = iter(message), {}
    while (tag := varint(stream)) is not None:
        value = varint(stream)
        found[tag // 8] = value if tag % 8 == 0 else bytes(islice(stream, value))
    return found


def declared_fields():
    """Yields a line for each field and each value of an enum in the .proto files."""
    for path in "control/control.proto", "replay/replay.proto":
        text = re.sub("//.*", "", (harness.ROOT / "proto" / path).read_text())
        scopes = []
        for words, mark in re.findall(r"([^{};]*)([{};])", text):
            words = " ".join(words.split())
            if mark == "{":
                scopes.append(words.split()[-1])
            elif mark == "}":
                scopes.pop()
            elif scopes:
                yield f"{'.'.join(scopes)}: {words}"


def play(transcript, suffix=b""):
    """Yields each snapshot as decoded, its packet, and the rest of its line."""
    heading, *lines = transcript.splitlines()
    assert heading == "ratsnake session 1", heading
    receiver = Receiver()
    for line in lines:
        kind, packet, *rest = line.split()
        packet = bytes.fromhex(packet)
        if kind == "snapshot":
            yield receiver.decode(packet + suffix), packet, rest
        elif start := fields(packet).get(ROUND_START):
            receiver.start_round(fields(start).get(ROUND, 0))


def snake_values(snake, tick):
    points = snake.points if snake.tick == tick else ()
    return (snake.id, snake.tick, snake.player, snake.newest, len(snake.points), points,
            snake.position, snake.turn, snake.angle, snake.length, snake.growth, snake.meals,
            int(snake.shielded))


def describe(now):
    """A snapshot as a transcript gives its values."""
    marks = [(creature.id, creature.marks) for creature in now.creatures if creature.marks]
    values = {
        "tick": now.tick,
        "round": now.round,
        "snakes": [snake_values(snake, now.tick) for snake in now.snakes],
        "creatures": [astuple(creature)[:-1] for creature in now.creatures],
        "props": [(prop.id, prop.kind, prop.position, prop.radius, int(prop.announced),
                   prop.player, prop.cause) for prop in now.props],
        "clock": (now.phase, now.elapsed_ticks, now.limit_ticks),
        "seat": (now.player, now.snake, now.score),
        "alive": (now.head_position, now.head_angle, now.lay_phase, now.hunger),
        "watching": (now.respawn_ticks, now.watched, now.centre),
        **({"report": now.report} if now.report else {}),
        "waves": now.waves,
        **({"pens": now.pens} if now.pens else {}),
        **({"catches": now.catches} if any(now.catches) else {}),
        **({"marks": marks} if marks else {}),
    }
    return json.dumps(values, separators=(",", ":"))


def pin(now):
    return hashlib.blake2b(describe(now).encode(), digest_size=16).hexdigest()


def happenings(before, now, packet):
    """Whether a snapshot shows each of the things that a session is meant to cover."""
    key_frame = packet[0] % 2 == 1
    baseline_low_byte = int.from_bytes(packet[:2], "little") // 2 % 256
    age = 0 if key_frame else (now.tick - baseline_low_byte) % 256
    known = {snake.id: snake for snake in before.snakes if now.round == before.round}
    pairs = [(known[snake.id], snake) for snake in now.snakes if snake.id in known]
    return {
        "a key frame in mid-round": key_frame and now.round == before.round,
        "a fresh baseline": age == 2,
        "an old baseline": age > 40,
        "ticks that wrap": now.tick < before.tick,
        "a wait to respawn": now.respawn_ticks > 0,
        "spectating": now.player == 0 and now.watched != 0,
        "a round's end": now.phase == 1,
        "a new round": now.round != before.round,
        "a meal": any(new.meals > old.meals for old, new in pairs),
        "a headstone": any(prop.player != 0 for prop in now.props),
        "an announced prop": any(prop.announced for prop in now.props),
        "a change in Waves": now.waves != before.waves and before.waves.wave > 0,
        "a seam": now.waves.wave > 0 and any(
            abs(new.position[0] - old.position[0]) > 1000 * UNIT for old, new in pairs),
        "a waiting snake": any(snake.tick != now.tick for snake in now.snakes),
        "a waiting creature": any(creature.tick != now.tick for creature in now.creatures),
        "a body that streams in": any(
            len(new.points) > len(old.points) + (new.newest - old.newest) % WRAP
            for old, new in pairs),
    }


class Protocol(unittest.TestCase):
    def assert_eventful(self, *sessions):
        moments = [happenings(before, now, packet) for session in sessions
                   for (before, _, _), (now, packet, _) in zip(session, session[1:])]
        missing = [name for name in moments[0] if not any(moment[name] for moment in moments)]
        self.assertEqual(missing, [])

    def assert_shows_edition_2(self, session):
        snapshots = [now for now, _, _ in session]
        self.assertTrue(any(now.pens for now in snapshots) and not snapshots[0].pens)
        self.assertGreater(snapshots[-1].catches[0], 1)
        marks = {creature.marks for now in snapshots for creature in now.creatures}
        self.assertTrue(all(any(mark & bit for mark in marks) for bit in (1, 2, 4)), marks)

    def assert_pinned(self, session, count=STORED_COUNT):
        self.assertEqual(len(session), count)
        for number, (now, _, (expected,)) in enumerate(session):
            self.assertEqual(pin(now), expected, f"snapshot {number}")

    def decode_as_meant(self, kind, seed):
        capture = harness.run("protocol_capture", kind, seed)
        self.assertEqual(capture.returncode, 0, capture.stderr)
        session = list(play(capture.stdout))
        for number, (now, _, (_, meant)) in enumerate(session):
            self.assertEqual(json.loads(describe(now)), json.loads(meant),
                             f"{kind} {seed}, snapshot {number}")
        return session

    def test_the_page_decodes_every_field_as_the_server_meant_it(self):
        self.assert_eventful(*(self.decode_as_meant("rounds", seed) for seed in (1, 2, 3)))
        self.assert_shows_edition_2(self.decode_as_meant("party", PARTY_SEED))

    def test_the_page_still_decodes_a_party_of_release_1_1(self):
        session = list(play(STORED_PARTY.read_text()))
        self.assert_pinned(session, STORED_PARTY_COUNT)
        self.assert_shows_edition_2(session)

    def test_every_field_of_release_1_1_keeps_its_number_and_type(self):
        """No one session has them all, and none has what clients send."""
        stored = set(STORED_FIELDS.read_text().splitlines())
        self.assertEqual(stored - set(declared_fields()), set())

    def test_the_page_still_decodes_a_session_of_version_1(self):
        session = list(play(STORED.read_text()))
        self.assert_pinned(session)
        self.assert_eventful(session)

    def test_the_page_skips_an_unknown_section(self):
        section_9_with_three_bytes = bytes([0x13, 0x07, 1, 2, 3])
        self.assert_pinned(list(play(STORED.read_text(), section_9_with_three_bytes)))
