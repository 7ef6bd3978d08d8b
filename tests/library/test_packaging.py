"""The example builds outside the checkout in each documented way, and plays the same match."""

import os
import re
import shlex
import shutil
import subprocess
import tempfile
import unittest
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]


def run(*command, **options):
    done = subprocess.run([str(word) for word in command], text=True, timeout=500,
                          stdout=subprocess.PIPE, stderr=subprocess.STDOUT, **options)
    if done.returncode != 0:
        raise AssertionError(f"{command} exited with {done.returncode}:\n{done.stdout}")
    return done.stdout


@unittest.skipIf(os.environ.get("TEST_SANITIZED"), "a sanitized library is not for installing")
class PackagingTest(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        scratch = tempfile.TemporaryDirectory()
        cls.addClassCleanup(scratch.cleanup)
        cls.scratch = Path(scratch.name)
        cls.example = shutil.copytree(ROOT / "examples/chaser", cls.scratch / "chaser")
        run("cmake", "--install", os.environ["TEST_BUILD_DIR"], "--component", "library",
            "--prefix", cls.scratch / "installed")
        cls.prefix = (cls.scratch / "installed").rename(cls.scratch / "moved")
        cls.libraries = next(cls.prefix.rglob("libratsnake.a")).parent
        cls.expected = run(os.environ["TEST_EXAMPLE"])

    def build_with_cmake(self, name, option):
        build = self.scratch / name
        run("cmake", "-S", self.example, "-B", build, "-G", "Ninja", option)
        run("cmake", "--build", build)
        return build / "chaser"

    def test_example_catches_mice(self):
        score = re.fullmatch(r"score (\d+), hash [0-9a-f]{16}\n", self.expected)[1]
        self.assertGreater(int(score), 50)

    def test_example_builds_with_pkg_config(self):
        environment = {**os.environ, "PKG_CONFIG_PATH": str(self.libraries / "pkgconfig")}
        flags = run("pkg-config", "--cflags", "--libs", "ratsnake", env=environment)
        program = self.scratch / "with-pkg-config"
        run("cc", "-std=c99", "-pedantic", "-Werror", self.example / "chaser.c", "-o", program,
            *shlex.split(flags))
        self.assertEqual(run(program), self.expected)

    def test_example_builds_with_find_package(self):
        program = self.build_with_cmake("found", f"-DCMAKE_PREFIX_PATH={self.prefix}")
        self.assertEqual(run(program), self.expected)

    def test_example_builds_with_fetch_content(self):
        # A repository of its own holds the files as they are now, committed or not.
        repository = self.scratch / "repository"
        for folder in ("cmake", "shared"):
            shutil.copytree(ROOT / folder, repository / folder)
        shutil.copy(ROOT / "CMakeLists.txt", repository)
        git = ("git", "-C", repository, "-c", "user.name=test", "-c", "user.email=test@invalid",
               "-c", "commit.gpgsign=false")
        run(*git, "init", "--initial-branch=main")
        run(*git, "add", ".")
        run(*git, "commit", "-m", "Library")
        program = self.build_with_cmake("fetched", f"-DRATSNAKE_GIT={repository.as_uri()}")
        self.assertEqual(run(program), self.expected)

    def test_libraries_export_the_headers_functions_and_nothing_else(self):
        self.assertEqual([path.name for path in self.prefix.rglob("*.h")], ["ratsnake.h"])
        header = (self.prefix / "include/ratsnake.h").read_text()
        declared = set(re.findall(r"^RATSNAKE_API .*?(ratsnake_\w+)\(", header, re.MULTILINE))
        self.assertIn("ratsnake_step", declared)
        for library, table in (("libratsnake.so", "--dynamic"), ("libratsnake.a", "--extern-only")):
            with self.subTest(library):
                listing = run("nm", table, "--defined-only", self.libraries / library)
                self.assertEqual(set(re.findall(r" \w (\S+)$", listing, re.MULTILINE)), declared)
