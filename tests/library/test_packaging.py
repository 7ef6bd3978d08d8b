"""The example builds outside the checkout in each documented way, and plays the same match."""

import os
import re
import shlex
import shutil
import tempfile
import unittest
from pathlib import Path

from commands import BUILD, PROGRAMS, ROOT, run


def names_under(folder):
    return {path.name for path in folder.rglob("*") if not path.is_dir()}


@unittest.skipIf(os.environ.get("TEST_SANITIZED"), "a sanitized library is not for installing")
class OutsideTest(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        scratch = tempfile.TemporaryDirectory()
        cls.addClassCleanup(scratch.cleanup)
        cls.scratch = Path(scratch.name)
        cls.example = shutil.copytree(ROOT / "examples/chaser", cls.scratch / "chaser")
        cls.expected = run(PROGRAMS / "library_example")

    def build_with_cmake(self, *options):
        build = self.scratch / "build"
        run("cmake", "-S", self.example, "-B", build, "-G", "Ninja", *options)
        run("cmake", "--build", build)
        return build / "chaser"

    def build_with_pkg_config(self, **variables):
        flags = run("pkg-config", "--cflags", "--libs", "ratsnake", env={**os.environ, **variables})
        program = self.scratch / "with-pkg-config"
        run("cc", "-std=c99", "-pedantic", "-Werror", self.example / "chaser.c", "-o", program,
            *shlex.split(flags))
        return program

    def check_exports(self, prefix, libraries):
        self.assertEqual([path.name for path in prefix.rglob("*.h")], ["ratsnake.h"])
        header = (prefix / "include/ratsnake.h").read_text()
        declared = set(re.findall(r"^RATSNAKE_API .*?(ratsnake_\w+)\(", header, re.MULTILINE))
        self.assertIn("ratsnake_step", declared)
        for library, table in (("libratsnake.so", "--dynamic"), ("libratsnake.a", "--extern-only")):
            with self.subTest(library):
                listing = run("nm", table, "--defined-only", libraries / library)
                self.assertEqual(set(re.findall(r" \w (\S+)$", listing, re.MULTILINE)), declared)


class InstalledTest(OutsideTest):
    @classmethod
    def setUpClass(cls):
        super().setUpClass()
        run("cmake", "--install", BUILD, "--prefix", cls.scratch / "installed")
        cls.prefix = (cls.scratch / "installed").rename(cls.scratch / "moved")
        [archive] = cls.prefix.rglob("libratsnake.a")
        cls.libraries = archive.parent

    def test_example_builds_with_pkg_config(self):
        program = self.build_with_pkg_config(PKG_CONFIG_PATH=str(self.libraries / "pkgconfig"))
        self.assertEqual(run(program), self.expected)

    def test_example_builds_with_find_package(self):
        program = self.build_with_cmake(f"-DCMAKE_PREFIX_PATH={self.prefix}")
        self.assertEqual(run(program), self.expected)

    def test_libraries_export_the_headers_functions_and_nothing_else(self):
        self.check_exports(self.prefix, self.libraries)


class FetchedTest(OutsideTest):
    def make_repository(self):
        """It holds the files as they are now, committed or not."""
        repository = self.scratch / "repository"
        for folder in ("cmake", "shared"):
            shutil.copytree(ROOT / folder, repository / folder)
        shutil.copy(ROOT / "CMakeLists.txt", repository)
        git = ("git", "-C", repository, "-c", "user.name=test", "-c", "user.email=test@invalid",
               "-c", "commit.gpgsign=false")
        run(*git, "init", "--initial-branch=main")
        run(*git, "add", ".")
        run(*git, "commit", "-m", "Library")
        return repository.as_uri(), run(*git, "rev-parse", "HEAD").strip()

    def installed_by(self, program, prefix):
        run("cmake", "--install", program.parent, "--prefix", self.scratch / prefix)
        return names_under(self.scratch / prefix)

    def test_example_builds_and_installs_the_library_only_if_asked(self):
        with open(self.example / "CMakeLists.txt", "a") as file:
            file.write("install(TARGETS chaser)\n")
        url, commit = self.make_repository()
        program = self.build_with_cmake(f"-DRATSNAKE_GIT={url}", f"-DRATSNAKE_TAG={commit}")
        self.assertEqual(run(program), self.expected)
        self.assertEqual(self.installed_by(program, "unasked"), {"chaser"})

        self.build_with_cmake("-DRATSNAKE_INSTALL=ON")
        self.assertLess({"chaser", "ratsnake.h", "libratsnake.so.1", "ratsnake.pc"},
                        self.installed_by(program, "asked"))


class DebianTest(OutsideTest):
    @classmethod
    def setUpClass(cls):
        super().setUpClass()
        project = cls.scratch / "project"  # so that build/packages is left alone
        project.mkdir()
        for name in "CMakeLists.txt", "LICENSE", "docs", "examples", "scripts":
            (project / name).symlink_to(ROOT / name)
        cls.runtime, cls.development = run(project / "scripts/package-library", BUILD).split()
        cls.root = cls.scratch / "root"
        for package in cls.runtime, cls.development:
            run("dpkg-deb", "--extract", package, cls.root)
        cls.libraries = cls.root / "usr/lib" / run("cc", "-print-multiarch").strip()

    def check_plays_on_the_packaged_library(self, program):
        environment = {"LD_LIBRARY_PATH": str(self.libraries)}
        self.assertIn(f"libratsnake.so.1 => {self.libraries}/",
                      run("ldd", program, env=environment))
        self.assertEqual(run(program, env=environment), self.expected)

    def test_example_builds_with_pkg_config(self):
        program = self.build_with_pkg_config(PKG_CONFIG_SYSROOT_DIR=str(self.root),
                                             PKG_CONFIG_LIBDIR=str(self.libraries / "pkgconfig"))
        self.assertNotRegex(run("readelf", "--dynamic", program), "RPATH|RUNPATH")
        self.check_plays_on_the_packaged_library(program)

    def test_example_builds_with_find_package(self):
        program = self.build_with_cmake(f"-DCMAKE_PREFIX_PATH={self.root}/usr")
        self.assertIn(f"ratsnake_DIR:PATH={self.libraries}/",
                      (program.parent / "CMakeCache.txt").read_text())
        self.check_plays_on_the_packaged_library(program)

    def test_libraries_export_the_headers_functions_and_nothing_else(self):
        self.check_exports(self.root / "usr", self.libraries)

    def test_the_runtime_package_holds_the_library_alone_and_the_other_needs_it(self):
        version = run("dpkg-deb", "--field", self.runtime, "Version").strip()
        run("dpkg-deb", "--extract", self.runtime, self.scratch / "runtime")
        self.assertEqual(names_under(self.scratch / "runtime/usr/lib"),
                         {"libratsnake.so.1", f"libratsnake.so.{version}"})
        self.assertRegex(run("dpkg-deb", "--field", self.runtime, "Depends"),
                         r"^libc6 \(>= [\d.]+\)$")
        self.assertIn(f"libratsnake1 (= {version})",
                      run("dpkg-deb", "--field", self.development, "Depends"))

    def test_lintian_finds_no_error(self):
        run("lintian", "--fail-on", "error", self.runtime, self.development)


class PinTest(unittest.TestCase):
    def test_the_docs_pin_a_commit_of_this_history_that_has_what_they_describe(self):
        page = (ROOT / "docs/library.md").read_text()
        [commit] = re.findall(r"GIT_TAG ([0-9a-f]{40})\)", page)
        self.assertIn(commit, (ROOT / "examples/chaser/CMakeLists.txt").read_text())
        git = ("git", "-C", ROOT)
        if not (ROOT / ".git").exists() or "true" in run(*git, "rev-parse",
                                                         "--is-shallow-repository"):
            self.skipTest("this copy lacks the history")
        run(*git, "merge-base", "--is-ancestor", commit, "HEAD")
        pinned = run(*git, "show", f"{commit}:shared/library/include/ratsnake.h",
                     f"{commit}:CMakeLists.txt")
        for name in set(re.findall(r"\b(?:ratsnake_|Ratsnake|RATSNAKE_)\w+|(?<=-D)RATSNAKE_\w+",
                                   page)):
            self.assertIn(name, pinned)
