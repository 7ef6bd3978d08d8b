"""Holds each part to the table in docs/architecture.md: what it includes, and what it calls."""

import os
import re
import subprocess
import unittest
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
BUILD = Path(os.environ["TEST_BUILD_DIR"])

SIM_VALUES = {f"sim/{name}.h" for name in
              ("arena", "command", "geometry", "kinds", "motion", "rules", "view", "species",
               "mode_table", "rank")}

# A part's own headers, and those of the parts or the single files that it may use.
MAY_INCLUDE = {
    "shared/base": {"base/"},
    "shared/sim": {"base/", "sim/"},
    "shared/bot": {"base/", "bot/", *SIM_VALUES},
    "proto": {"base/", "proto/", *SIM_VALUES},
    "server/room": {"base/", "sim/", "bot/bot.h", "proto/", "server/room/"},
    "server/session": {"base/", "proto/", "server/session/"},
    "server/core": {"base/", "sim/", "proto/", "server/room/", "server/session/", "server/core/"},
    "client/core": {"base/", "bot/bot.h", "proto/", "client/core/", *SIM_VALUES},
}
PURE_SYSTEM_HEADERS = {"inttypes.h", "limits.h", "math.h", "stdarg.h", "stdbool.h", "stddef.h",
                       "stdint.h", "stdio.h", "stdlib.h", "string.h"}
CODEC_HEADERS = {"sodium.h", "utf8proc.h", "xxhash.h", "zstd.h"}

# What the edges may know of the simulation and the cores.
PRIVATE_HEADERS = {"sim/state.h": "shared/sim", "server/core/state.h": "server/core",
                   "server/room/state.h": "server/room",
                   "client/core/client_state.h": "client/core"}

OUTSIDE_WORLD = re.compile(
    r"(__)?(f?open(at)?(64)?|f?read|f?write|f?puts|f?printf|socket|send\w*|recv\w*|time|clock"
    r"|clock_gettime|gettimeofday|\w*sleep|getenv|s?rand|random|(pthread|uv|enet|SDL)_\w+)(_chk)?")


def sources(folder):
    found = sorted(path for path in (ROOT / folder).rglob("*.[ch]")
                   if path.parent not in (ROOT / "proto/io", ROOT / "proto/link"))
    assert found, folder
    return found


def code_of(path):
    return re.sub(r'/\*.*?\*/|"(\\.|[^"\\\n])*"', "", path.read_text(), flags=re.S)


def includes(path, opening):
    return re.findall(rf'^#include {opening}([^">]+)', path.read_text(), flags=re.M)


def symbols(part):
    """The (kind, name) pairs of a part's archive, without what sanitizers add."""
    (archive,) = (BUILD / part).glob("librs_%s.a" % part.replace("shared/", "").replace("/", "_"))
    listing = subprocess.run(["nm", "--format=sysv", archive], check=True, text=True,
                             capture_output=True).stdout
    rows = [[cell.strip() for cell in line.split("|")] for line in listing.splitlines()]
    return [(row[6], row[0]) for row in rows if len(row) == 7 and "asan" not in row[0]]


class Layers(unittest.TestCase):
    def test_each_part_includes_only_what_it_may_use(self):
        for part, allowed in MAY_INCLUDE.items():
            for path in sources(part):
                for header in includes(path, '"'):
                    self.assertTrue(header.startswith(tuple(allowed)), f"{path}: {header}")

    def test_the_inner_parts_include_no_system_or_window_library(self):
        for part in MAY_INCLUDE:
            allowed = PURE_SYSTEM_HEADERS | (set() if part.startswith("shared") else CODEC_HEADERS)
            for path in sources(part):
                self.assertLessEqual(set(includes(path, "<")), allowed, path)

    def test_internals_stay_in_their_folder(self):
        for folder in ("shared", "proto", "server", "client", "tools"):
            for path in sources(folder):
                for header in set(includes(path, '"')) & set(PRIVATE_HEADERS):
                    self.assertEqual(path.parent, ROOT / PRIVATE_HEADERS[header], header)

    def test_the_inner_parts_call_no_socket_clock_or_file(self):
        for part in set(MAY_INCLUDE) - {"shared/base"}:
            called = {name for section, name in symbols(part) if section == "*UND*"}
            self.assertTrue(called, part)
            self.assertEqual([name for name in called if OUTSIDE_WORLD.fullmatch(name)], [], part)

    def test_the_inner_parts_have_no_global_variables(self):
        for part in MAY_INCLUDE:
            writable = [name for section, name in symbols(part)
                        if re.match(r"\.t?(bss|data)(?!\.rel\.ro)", section)]
            self.assertEqual(writable, [], part)

    def test_what_decides_a_match_uses_no_floating_point(self):
        for part in ("shared/base", "shared/sim", "shared/bot"):
            for path in sources(part):
                self.assertNotRegex(code_of(path), r"\b(float|double|\d+\.\d*)\b", path)

    def test_the_server_links_no_window_library(self):
        needed = subprocess.run(["readelf", "-d", BUILD / "bin/ratsnake-server"], check=True,
                                text=True, capture_output=True).stdout
        self.assertIn("libenet", needed)
        self.assertNotIn("SDL", needed)
