#!/usr/bin/env python3
"""A Ratsnake bot that chases slow mice, and steers clear of walls, rocks and rivals."""
import json
import sys
from math import atan2, cos, degrees, hypot, radians, sin
from typing import Any


def steer(view: dict[str, Any], arena: dict[str, Any]) -> float:
    x, y, angle = view["you"]["x"], view["you"]["y"], view["you"]["angle"]
    hazards = view["obstacles"] + [point for rival in view["snakes"][1:] for point in rival["body"]]
    hazards = [it for it in hazards if hypot(it["x"] - x, it["y"] - y) < 250]

    def is_clear(way: float, distance: float) -> bool:
        px, py = x + distance * cos(radians(way)), y + distance * sin(radians(way))
        inside = abs(px) < arena["width"] / 2 - 30 and abs(py) < arena["height"] / 2 - 30
        return (inside or arena["wraps"]) and all(
            hypot(it["x"] - px, it["y"] - py) > it.get("radius", 10) + 20 for it in hazards)

    prey = min(view["mice"] or [{"x": 0, "y": 0, "run_speed": 0}],
               key=lambda it: hypot(it["x"] - x, it["y"] - y) + 4 * float(it["run_speed"]))
    wanted = degrees(atan2(prey["y"] - y, prey["x"] - x))
    # Of the ways that the head can soon take: the clearest, and then the nearest to the prey.
    return max((float(angle + turn) for turn in range(-90, 91, 10)), key=lambda way: (
        sum(is_clear(way, distance) for distance in (40, 70, 100)), cos(radians(way - wanted))))


for line in sys.stdin:
    message = json.loads(line)
    if message["type"] == "start":
        arena = message["arena"]
    elif message["type"] == "view":
        print(json.dumps({"target": steer(message, arena)}), flush=True)
