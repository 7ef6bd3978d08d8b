"""What the tests of ratsnake-sim share."""

import json
from xml.etree import ElementTree

import harness

ARENA = """\
[match]
seed = 7
ticks = 60
spawns = off

[rules]
arena_width = 2000
arena_height = 2000
snake_speed = 180
snake_turn_rate = 240
"""


def svg_texts(path):
    return [text.text for text in ElementTree.parse(path).iter("{http://www.w3.org/2000/svg}text")]


class TestCase(harness.TestCase):
    def setUp(self):
        self.here = self.folder()

    def write(self, text, name="test.ini"):
        path = self.here / name
        path.write_bytes(text if isinstance(text, bytes) else text.encode())
        return path

    def sim(self, *arguments, status=0, env=None):
        done = harness.run("ratsnake-sim", *arguments, env=env)
        self.assertEqual(done.returncode, status, done.stdout[-2000:] + done.stderr)
        self.assertNotIn("Sanitizer", done.stderr)
        return done

    def assert_holds(self, found, stored):
        """Later releases may add fields, and nothing else."""
        if isinstance(stored, dict):
            for key, value in stored.items():
                self.assert_holds(found[key], value)
        elif isinstance(stored, list):
            for item, value in zip(found, stored, strict=True):
                self.assert_holds(item, value)
        else:
            self.assertEqual(found, stored)

    @staticmethod
    def ticks(done):
        return [json.loads(line) for line in done.stdout.splitlines()]
