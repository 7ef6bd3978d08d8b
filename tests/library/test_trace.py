"""The library and its bots play the match that a scenario plays, and give all that its trace has.

A key that is added to traces fails here until the library has it too.
"""

import json
import math
import re
import tempfile
import unittest
from pathlib import Path

from commands import BUILD, PROGRAMS, ROOT, run

HEADER = (ROOT / "shared/library/include/ratsnake.h").read_text()
EVERY_KIND = "ace penner raider chaser trapper griefer circler".split()
ARENA = {"arena_width": 1800, "arena_height": 1400}
# Seed, ticks, bots and rules. Between them they give every field a value that is not 0.
MATCHES = [
    (1, 400, EVERY_KIND[:3], {"edition": 1, "round_seconds": 6, "obstacle_seconds": 1}),
    (2, 900, EVERY_KIND + 5 * ["raider"], {"edition": 2, "start_length": 900, "nest_seconds": 4}),
    (1, 900, EVERY_KIND[:2], {"edition": 2, "mode": "waves", "start_length": 500,
                              "weasel_first_wave": 1, "wave_quota": 2}),
]


def words_of_enum(member):
    """The header's constants, as a trace spells them."""
    body = re.search(rf"enum {{([^}}]*\bRATSNAKE_{member}\b[^}}]*)}}", HEADER)[1]
    return [word.lower() for word in re.findall(r"RATSNAKE_(?:CAUSE_|EVENT_|STYLE_)?(\w+)", body)]


CAUSES, STYLES, TYPES = map(words_of_enum, ("CAUSE_WALL", "STYLE_PEN", "EVENT_EAT"))
CREATURES, STATES, PROPS = map(words_of_enum, ("MOUSE", "FLEE", "ROCK"))


def name(seat):
    return f"s{seat}" if seat >= 0 else None


def in_trace_terms(kind, item):
    """A struct of the library, under the keys and with the words of a trace."""
    item = {re.sub(r"^(head|position)\.", "", key): value for key, value in item.items()}
    for key, words in (("cause", CAUSES), ("style", STYLES), ("type", TYPES), ("state", STATES),
                       ("kind", CREATURES if kind == "creatures" else PROPS)):
        if key in item:
            item[key] = words[item[key]]
    item.update({key: name(item[key]) for key in ("rival", "owner", "quarry") if key in item})
    if "seat" in item:
        item["name" if kind == "snakes" else "snake"] = name(item.pop("seat"))
    if kind == "round":
        item["phase"] = "over" if item.pop("over") else "playing"
    if kind == "props":
        item["solid"] = not item.pop("announced")
    if item.get("type") == "wave":
        item["wave"] = item["amount"]
    return item


def lists_of(traced):
    def by_age(*keys):
        return sorted((item for key in keys for item in traced[key]), key=lambda item: item["id"])
    return {"round": [traced["round"]], "snakes": traced["snakes"], "events": traced["events"],
            "creatures": by_age("mice", "weasels"), "props": by_age("obstacles", "props")}


def play_scenario(seed, ticks, kinds, rules):
    text = f"[match]\nseed = {seed}\nticks = {ticks}\n[rules]\n"
    text += "".join(f"{key} = {value}\n" for key, value in rules.items())
    text += "".join(f"[snake.{name(seat)}]\nbot = {kind}\nskill = 90\n"
                    for seat, kind in enumerate(kinds))
    with tempfile.TemporaryDirectory() as folder:
        scenario = Path(folder, "match.ini")
        scenario.write_text(text)
        printed = run(BUILD / "bin/ratsnake-sim", "run", scenario, "--trace")
    return [line for line in printed.splitlines() if line.startswith("{")]


def play_library(seed, ticks, kinds, rules):
    text = " ".join(f"{key}={value}" for key, value in rules.items())
    return map(json.loads, run(PROGRAMS / "library_print_ticks", seed, text, ticks,
                               *kinds).splitlines())


class TraceTest(unittest.TestCase):
    def setUp(self):
        self.compared, self.telling = set(), set()

    def note(self, field, value):
        self.compared.add(field)
        if value not in (0, "none", "playing"):
            self.telling.add(field)

    def compare_item(self, kind, ours, traced):
        for key, value in traced.items():
            self.note(f"{kind}.{key}", value)
            self.assertIn(key, ours, f"the library's {kind} lack it")
            if isinstance(value, str):
                self.assertEqual(ours[key], value, key)
            else:  # a trace rounds
                error = ours[key] - value
                if key in ("angle", "target"):
                    error = math.remainder(error, 360) / 10
                self.assertLess(abs(error), 0.0006, (kind, key, ours, traced))
        for key in {"snake", "rival", "owner", "quarry"} - set(traced):
            self.assertIsNone(ours.get(key), (kind, key, ours, traced))

    def compare_velocity(self, kind, ours, traced, earlier):
        """A trace gives it as the move since the tick before."""
        key = "name" if kind == "snakes" else "id"
        before = next((item for item in earlier if item[key] == traced[key]), None)
        if before is None or not (before.get("alive", True) and traced.get("alive", True)):
            return
        for axis, size in zip("xy", ARENA.values()):
            move = math.remainder(traced[axis] - before[axis], size)
            self.assertAlmostEqual(ours[f"velocity.{axis}"] / 60, move, delta=0.0011)
            self.note(f"{kind}.velocity", move)

    def compare_tick(self, ours, trace):
        traced = json.loads(trace[ours["tick"]])
        self.assertEqual(ours["hash"], traced["hash"], f"at tick {ours['tick']}")
        self.assertEqual(set(traced), {"tick", "hash", "round", "snakes", "mice", "weasels",
                                       "obstacles", "props", "events"})
        earlier = lists_of(json.loads(trace[ours["tick"] - 1]))
        for kind, items in lists_of(traced).items():
            our_items = [ours[kind]] if kind == "round" else ours[kind][:-1]
            self.assertEqual(len(our_items), len(items), kind)
            for our_item, item in zip(our_items, items):
                self.compare_item(kind, in_trace_terms(kind, our_item), item)
                if kind in ("snakes", "creatures") and not ours["round"]["over"]:
                    self.compare_velocity(kind, our_item, item, earlier[kind])

    def test_every_field_of_a_trace_is_in_the_library_with_the_same_value(self):
        for seed, ticks, kinds, rules in MATCHES:
            match = seed, ticks, kinds, {**ARENA, **rules, "seats": len(kinds), "bots": 0}
            trace = play_scenario(*match)
            for ours in play_library(*match):
                self.compare_tick(ours, trace)
        self.assertEqual(self.compared, self.telling, "these matches leave a field at 0")
        self.assertLessEqual(
            {"round.night", "snakes.velocity", "snakes.bounties", "creatures.velocity",
             "creatures.quarry", "creatures.owner", "props.snake", "props.solid", "events.wave",
             "events.rival", "events.style"}, self.compared)
