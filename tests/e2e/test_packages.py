"""What a distribution asks of the build and of the Debian packages."""

import subprocess
import unittest

import harness
from harness import ROOT


class Packages(harness.TestCase):
    def configure_with_a_library(self, version, requirement):
        project = self.folder()
        (project / "grass.pc").write_text(f"Name: grass\nDescription: grass\nVersion: {version}\n")
        (project / "CMakeLists.txt").write_text(
            "cmake_minimum_required(VERSION 3.21)\nproject(lawn NONE)\nfind_package(PkgConfig)\n"
            f'include("{ROOT}/cmake/require.cmake")\nratsnake_require(GRASS {requirement})\n')
        done = subprocess.run(["cmake", "-G", "Ninja", "-S", project, "-B", project / "build"],
                              env=harness.environment({"PKG_CONFIG_PATH": str(project)}),
                              capture_output=True, text=True)
        return done.returncode, " ".join(done.stderr.split())

    def test_a_library_that_is_too_old_is_named_with_both_versions(self):
        self.assertEqual(self.configure_with_a_library("2.26.5", "grass>=2.26"), (0, ""))
        status, text = self.configure_with_a_library("2.0.20", "grass>=2.26")
        self.assertEqual(status, 1)
        self.assertIn("grass is too old: found 2.0.20, need 2.26", text)
        status, text = self.configure_with_a_library("1", "clover")
        self.assertEqual(status, 1)
        self.assertRegex(text, "clover.* was not found")

    def test_no_listed_package_is_tied_to_one_release_of_a_compiler(self):
        for listing in (ROOT / "scripts/packages").iterdir():
            self.assertNotRegex(listing.read_text(), r"(clang|llvm|gcc|lld)[a-z-]*-\d+")

    @unittest.skipIf(harness.SANITIZED, "these programs are never packed")
    def test_lintian_finds_no_error_in_either_package(self):
        project = self.folder()  # so that build/packages is left alone
        for name in "CMakeLists.txt", "LICENSE", "client", "deploy", "docs", "scripts":
            (project / name).symlink_to(ROOT / name)
        packages = [subprocess.check_output([project / f"scripts/package-{part}", harness.BIN_DIR],
                                            text=True).strip() for part in ("client", "server")]
        done = subprocess.run(["lintian", "--fail-on", "error", *packages], capture_output=True,
                              text=True)
        self.assertEqual(done.returncode, 0, done.stdout + done.stderr)
