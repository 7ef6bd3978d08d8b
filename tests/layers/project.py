"""The project as the checks see it: the text of each source file, and each object's symbols."""

import collections
import dataclasses
import functools
import json
import os
import re
import subprocess
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
BUILD = Path(os.environ["TEST_BUILD_DIR"]).resolve()
FOLDERS = ("shared", "proto", "server", "client", "tools")

Symbols = collections.namedtuple("Symbols", "exported used writable")


@dataclasses.dataclass
class Project:
    texts: dict  # by path from the root, for all C outside tests
    symbols: dict  # by the path of each .c file that this build compiles
    libraries: dict  # what each program is linked with, by its name

    def includes(self, path, opening='"'):
        return re.findall(rf'^# *include {opening}([^">]+)', self.texts[path], flags=re.M)

    def code(self, path):
        return without_words(self.texts[path])

    def references(self):
        """Each (file, name, file that defines it) by which one object needs another."""
        homes = collections.defaultdict(list)
        for path, symbols in self.symbols.items():
            for name in symbols.exported:
                homes[name].append(path)
        return [(path, name, homes[name][0]) for path, symbols in self.symbols.items()
                for name in sorted(symbols.used) if len(homes[name]) == 1]


@functools.cache
def without_words(text):
    """C without its comments, strings and characters."""
    return re.sub(r'''/\*.*?\*/|//[^\n]*|"(\\.|[^"\\\n])*"|'(\\.|[^'\\\n])+\'''', "", text,
                  flags=re.S)


def read_symbols():
    # The list of commands leaves out the objects of files that have been moved or deleted.
    sources = {}
    for entry in json.loads((BUILD / "compile_commands.json").read_text()):
        source = os.path.relpath(Path(entry["file"]).resolve(), ROOT)
        target = Path(entry["directory"], re.search(r" -o (\S+)", entry["command"])[1])
        if source.startswith(FOLDERS) and not target.is_relative_to(BUILD / "tests"):
            sources[str(target)] = source
    listing = subprocess.check_output(["nm", "--format=sysv", *sources], text=True)
    found = {source: Symbols(set(), set(), set()) for source in sources.values()}
    for line in listing.splitlines():
        row = [cell.strip() for cell in line.split("|")]
        if line.startswith("Symbols from "):
            symbols = found[sources[line[len("Symbols from "):-1]]]
        elif len(row) == 7 and "asan" not in row[0]:
            name, kind, section = row[0], row[2], row[6]
            if section == "*UND*":
                symbols.used.add(name)
            elif kind.isupper():
                symbols.exported.add(name)
            if re.match(r"\.t?(bss|data)(?!\.rel\.ro)", section):
                symbols.writable.add(name)
    return found


def read_libraries(program):
    """From the command that links it, since the linker may drop what is not called."""
    commands = subprocess.check_output(["ninja", "-C", BUILD, "-t", "commands", "-s",
                                        f"bin/{program}"], text=True)
    return set(re.findall(r"(?:/lib| -l)([\w-]+)(?:\.so|\.a|(?=\s))", commands))


@functools.cache
def load():
    texts = {str(path.relative_to(ROOT)): path.read_text()
             for folder in FOLDERS for path in sorted((ROOT / folder).rglob("*.[ch]"))}
    return Project(texts, read_symbols(),
                   {name: read_libraries(name) for name in ("ratsnake", "ratsnake-server")})
