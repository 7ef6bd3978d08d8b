"""Bots for the tests, good and bad. The small ones are shell scripts, which start quickly."""

import json
import shlex
from pathlib import Path

import harness

MANUAL = (harness.ROOT / "docs/bots.md").read_text()

# With -E, PYTHONUNBUFFERED cannot hide a missing flush.
STARTERS = {"python": f"python3 -E {shlex.quote(str(harness.ROOT / 'examples/bots/starter.py'))}",
            "node": f"node {shlex.quote(str(harness.ROOT / 'examples/bots/starter.js'))}"}


def script(text, *arguments):
    return shlex.join(["sh", "-c", text, "bot", *map(str, arguments)])


def on_each_view(action):
    return f"""while read -r line; do case $line in *'"view"'*) {action};; esac; done"""


def answer(target):
    return f"""echo "{{\\"target\\": {target}}}" """


def steady(target=0):
    return script(on_each_view(answer(target)))


def logging(log, action=answer(0)):
    """Adds each line that it reads to a file."""
    return script(f'tee -a "$1" | {on_each_view(action)}', log)


def lines_in(log):
    """The whole lines that a logging bot has read so far."""
    text = log.read_text() if log.exists() else ""
    return [json.loads(line) for line in text.split("\n")[:-1]]


def views_in(log):
    return [line for line in lines_in(log) if line["type"] == "view"]


def family(log, then="wait"):
    """Starts a child, and an orphan in a session of its own, and adds all three ids to a file."""
    return script("""sleep 600 & child=$!
                     orphan=$(setsid sleep 600 >/dev/null 2>&1 & echo $!)
                     echo $$ $child $orphan >>"$1"; """ + then, log)


def family_in(log):
    return log.read_text().split() if log.exists() else []


def living(ids):
    return [pid for pid in ids if Path("/proc", pid).exists()]


# Each with a part of the cause that it must be named with.
FAULTY = {
    "missing": ("no-such-program --fast", "could not be started: no-such-program: No such file"),
    "crashes": (script("read -r a; read -r b; ulimit -c 0; kill -SEGV $$"),
                "crashed with signal 11"),
    "fails": (script("echo my own words >&2; exit 3"), "exited with status 3"),
    "babbles": (script(on_each_view("echo hello")), "printed `hello`, which is not a JSON object"),
    "rambles": ("cat /dev/zero", "flooded its output"),
    "repeats": (script(on_each_view(f"{answer(0)}; {answer(0)}")), "flooded its output"),
}


def shared_keys(item, other):
    return {key: item[key] for key in item.keys() & other.keys()}
