"""What the library's Python tests share."""

import os
import subprocess
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
BUILD = Path(os.environ["TEST_BUILD_DIR"])
PROGRAMS = BUILD / "tests/library"


def run(*command, **options):
    """Returns all that it printed, and fails the test with that unless it exits 0."""
    done = subprocess.run([str(word) for word in command], text=True, timeout=500,
                          stdout=subprocess.PIPE, stderr=subprocess.STDOUT, **options)
    if done.returncode != 0:
        raise AssertionError(f"{command} exited with {done.returncode}:\n{done.stdout[-9000:]}")
    return done.stdout
