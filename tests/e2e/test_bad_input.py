"""Whatever is wrong gets a plain message that names the cause."""

import signal
import socket

import harness


class BadUsage(harness.TestCase):
    def assert_refused(self, name, arguments, *phrases, env=None):
        result = harness.run(name, *arguments, env=env)
        self.assertEqual(result.returncode, 2, result.stderr)
        self.assertEqual(result.stdout, "")
        for phrase in phrases:
            self.assertIn(phrase, result.stderr)

    def test_a_bad_server_flag_is_named(self):
        for arguments, phrase in [
                (["--prot", "1"], "did you mean --port"),
                (["--port"], "--port needs a value"),
                (["--port", "70000"], "0 to 65535"),
                (["--bind", "nowhere"], "IPv4 address"),
                (["--set", "seats"], "SECTION.KEY=VALUE"),
                (["--set", "rules.seats=lots"], "seats"),
                (["--set", "rule.seats=4"], "did you mean [rules]"),
                (["--config", "/no/such.ini"], "/no/such.ini"),
                (["serve"], "serve"),
                (["--json"], "ctl"),
                (["ctl", "playrs"], "did you mean players"),
                (["status"], "did you mean ctl status"),
                (["ctl", "players", "--room", "den"], "ctl players does not take --room"),
                (["ctl", "kick", "Ada", "--seconds", "5"], "ctl kick does not take --seconds"),
                (["ctl", "kick"], "WHO")]:
            with self.subTest(arguments):
                self.assert_refused("ratsnake-server", ["--check-config", *arguments], phrase)

    def test_a_misspelt_key_stops_start_up_with_its_line_and_the_nearest_key(self):
        config = self.folder() / "server.ini"
        config.write_text("[server]\nbind = 127.0.0.1\nport = 0\nmax_player = 4\n")
        self.assert_refused("ratsnake-server", ["--config", config],
                            f"{config}:4:", "max_player ", "max_players")

    def test_a_bad_variable_is_named(self):
        self.assert_refused("ratsnake-server", ["--check-config"], "RATSNAKE_RULES_SEETS", "seats",
                            env={"RATSNAKE_RULES_SEETS": "4"})

    def test_a_variable_without_its_section_is_warned_of(self):
        env = {"RATSNAKE_PASSWORD": "hunter2", "RATSNAKE_SERVER_NAME": "Den"}
        checked = harness.run("ratsnake-server", "--check-config", env=env)
        self.assertEqual(checked.returncode, 0)
        self.assertRegex(checked.stderr, r"ignoring .*: RATSNAKE_PASSWORD\n")
        self.assertRegex(self.server(env=env).log, r'warning ignoring .*="RATSNAKE_PASSWORD"')

    def test_a_mistyped_secret_is_not_repeated(self):
        refused = harness.run("ratsnake-server", "--set", "server.password:hunter2")
        self.assertEqual(refused.returncode, 2)
        self.assertIn('at "server.password"', refused.stderr)

    def test_a_bad_swarm_flag_is_named(self):
        for arguments, phrase in [
                ([], "HOST:PORT"),
                (["127.0.0.1:port"], "port"),
                (["[::1]:7287"], "IPv4"),
                (["127.0.0.1:1/abc"], "hex digits"),
                (["--clients", "0"], "--clients"),
                (["--seconds", "nan"], "--seconds")]:
            with self.subTest(arguments):
                self.assert_refused("ratsnake-swarm", arguments, phrase)

    def test_help_and_version_succeed(self):
        for name in ("ratsnake-server", "ratsnake-swarm"):
            self.assertIn(f"Usage: {name}", harness.run(name, "--help").stdout)
            version = harness.run(name, "--version")
            self.assertEqual(version.returncode, 0)
            self.assertRegex(version.stdout, rf"^{name} \d+\.\d+\.\d+\n$")


class BadServers(harness.TestCase):
    def assert_failed(self, swarm, phrase):
        report = swarm.wait()
        self.assertEqual(report["status"], 1)
        self.assertRegex(report["errors"], phrase)
        return report

    def test_a_port_in_use_is_named(self):
        with harness.udp_socket() as taken:
            port = taken.getsockname()[1]
            result = harness.run("ratsnake-server", "--bind", "127.0.0.1", "--port", port,
                                 "--data-dir", self.folder(), "--set", "admin.port=0")
        self.assertEqual(result.returncode, 1)
        self.assertIn(f"127.0.0.1:{port}: the port is already in use", result.stderr)

    def test_a_chosen_admin_port_in_use_is_named(self):
        with socket.create_server(("127.0.0.1", 0)) as taken:
            port = taken.getsockname()[1]
            result = harness.run("ratsnake-server", "--bind", "127.0.0.1", "--port", 0,
                                 "--data-dir", self.folder(), "--set", f"admin.port={port}")
        self.assertEqual(result.returncode, 1)
        self.assertIn(f"TCP 127.0.0.1:{port}: the port is already in use", result.stderr)

    def test_a_full_server_says_so(self):
        server = self.server(settings={"server.max_players": 2})
        report = self.assert_failed(self.swarm(server.address, clients=3, seconds=0.2), "full")
        self.assertEqual((report["joined"], report["dropped"]), (2, 0))

    def test_a_server_that_is_absent_or_vanishes_is_given_up(self):
        server = self.server()
        playing = self.swarm(server.address)
        server.wait_for_players(1)
        server.wait_for_ticks(30)
        server.process.send_signal(signal.SIGSTOP)  # silent, and its port stays its own
        newcomer = self.swarm(server.address)
        self.assert_failed(newcomer, f"No server answers at {server.address}")
        self.assertEqual(self.assert_failed(playing, "stopped answering")["dropped"], 1)
        server.process.send_signal(signal.SIGCONT)

    def test_an_incompatible_server_says_so(self):
        with harness.udp_socket() as future:
            swarm = self.swarm(f"127.0.0.1:{future.getsockname()[1]}")
            knock, client = future.recvfrom(100)
            for junk in (b"", b"\xff" * 3, b"\x00" * 1400, knock[:9]):
                future.sendto(junk, client)
            future.sendto(b"\xff\xff\xff\xffs\x63" + knock[6:], client)
            self.assert_failed(swarm, "incompatible")
