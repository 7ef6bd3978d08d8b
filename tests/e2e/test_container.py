"""What a container asks of the server, and whether the files of deploy/ agree with it."""

import os
import re
import shutil
import signal
import subprocess
import unittest

import community
import harness
import plain_yaml
from harness import ROOT

DEPLOY = ROOT / "deploy"
AS_PID_1 = ["unshare", *([] if os.getuid() == 0 else ["--map-root-user"]),
            "--pid", "--fork", "--kill-child", "--mount-proc"]
STRANGER = 54321  # a uid with no name and no home


def can_be_pid_1():
    return subprocess.run([*AS_PID_1, "true"], capture_output=True).returncode == 0


def defaults():
    return harness.run("ratsnake-server", "--print-config").stdout


class ProcessTest(harness.TestCase):
    @unittest.skipUnless(can_be_pid_1(), "this system gives no PID namespace")
    def test_sigterm_to_pid_1_tells_the_players_finishes_the_replay_and_exits_0(self):
        server = self.server(wrapper=AS_PID_1, settings={"server.record": "on"})
        children = subprocess.check_output(["pgrep", "--parent", str(server.process.pid)])
        pid = int(children)
        swarm = self.swarm(server.address, clients=2)
        server.wait_for_players(2)
        server.wait_for_ticks(30)

        os.kill(pid, signal.SIGTERM)
        self.assertEqual(server.wait(), 0, server.log)
        self.assertIn("The server is shutting down.", swarm.wait()["errors"])
        [replay] = server.data_dir.glob("replays/*.rsr")
        verdict = harness.run("ratsnake-sim", "verify", replay)
        self.assertEqual((verdict.returncode, verdict.stderr), (0, ""), verdict.stdout)

    @unittest.skipUnless(can_be_pid_1(), "this system gives no PID namespace")
    def test_the_images_health_check_asks_whichever_program_runs(self):
        check = self.folder() / "ratsnake-healthcheck"
        subprocess.run(["cc", "-o", check, DEPLOY / "healthcheck.c"], check=True)
        self.assertIn(f'CMD ["/usr/bin/{check.name}"]', (DEPLOY / "Dockerfile").read_text())

        # The shell is process 1, as an init would be. The second check looks in an empty folder.
        script = """mkfifo log; $0 --bind 127.0.0.1 >log & exec <log
            while read -r line; do case $line in *"admin at"*) break; esac; done
            $1; echo $?
            RATSNAKE_SERVER_DATA_DIR=none RATSNAKE_HUB_DATA_DIR=none $1; echo $?
            kill $!; cat >/dev/null"""
        for name in "ratsnake-server", "ratsnake-hub":
            variables = {f"RATSNAKE_{key}_PORT": "0" for key in ("SERVER", "WEB", "ADMIN")}
            variables |= {"RATSNAKE_SERVER_DATA_DIR": "server", "RATSNAKE_HUB_DATA_DIR": "hub",
                          "PATH": f"{harness.BIN_DIR}:{os.environ['PATH']}"}
            done = subprocess.run([*AS_PID_1, "sh", "-c", script, name, check], cwd=self.folder(),
                                  env=harness.environment(variables), capture_output=True,
                                  text=True, timeout=harness.PATIENCE)
            self.assertEqual(done.stdout.split(), ["healthy", "0", "1"], done.stderr)
            self.assertIn(f"{name}: no ", done.stderr)

    @unittest.skipUnless(os.getuid() == 0, "only root can take another uid")
    def test_any_uid_works_and_is_named_when_the_volume_is_not_its_own(self):
        # The build may lie in a folder that a stranger cannot enter.
        folder = self.folder()
        folder.chmod(0o755)
        program = shutil.copy(harness.program("ratsnake-server"), folder)
        volume = folder / "volume"
        volume.mkdir(0o755)
        command = [program, "--bind", "127.0.0.1", "--port", "0", "--set", "admin.port=0"]
        options = {"user": STRANGER, "group": STRANGER, "extra_groups": [], "cwd": "/",
                   "env": {"RATSNAKE_SERVER_DATA_DIR": str(volume)}, "text": True}

        refusal = subprocess.run(command, capture_output=True, timeout=harness.PATIENCE, **options)
        self.assertEqual(refusal.returncode, 1)
        self.assertIn(str(volume), refusal.stderr)
        self.assertIn(f"uid {STRANGER}", refusal.stderr)

        os.chown(volume, STRANGER, STRANGER)
        process = subprocess.Popen(command, stdout=subprocess.PIPE, **options)
        self.addCleanup(self.end_process, process)
        ready = next(line for line in process.stdout if "listening on" in line)
        self.assert_played_cleanly(self.swarm(ready.split()[-1], seconds=1).wait())
        subprocess.run([*command, "--healthcheck"], capture_output=True, check=True, **options)
        process.terminate()
        self.assertEqual(process.wait(harness.PATIENCE), 0)


class FilesTest(harness.TestCase):
    def setUp(self):
        self.port, self.admin_port, self.web_port = re.findall(r"^port = (\d+)$", defaults(), re.M)

    def test_every_documented_docker_run_publishes_both_protocols(self):
        pages = [*ROOT.glob("*.md"), *ROOT.glob("docs/*.md")]
        text = "\n".join(page.read_text() for page in pages).replace("\\\n", " ")
        commands = re.findall(r"docker (?:run|create) (?!--rm )[^`\n]*ratsnake[^`\n]*", text)
        self.assertTrue(commands)
        for command in commands:
            self.assertRegex(
                command, rf"-p (\d+):{self.port}/udp +-p \1:{self.web_port}/tcp |--network host ")

    def test_the_image_compose_and_the_fleet_use_the_servers_ports(self):
        self.assertIn(f"EXPOSE {self.port}/udp {self.web_port}/tcp\n",
                      (DEPLOY / "Dockerfile").read_text())
        self.assertIn(f':{self.port}/udp"', (DEPLOY / "compose.yaml").read_text())
        self.assertIn(f':{self.web_port}/tcp"', (DEPLOY / "compose.yaml").read_text())
        self.assertIn(f"server:{self.web_port}", (DEPLOY / "caddy/Caddyfile").read_text())
        self.assertRegex((DEPLOY / "agones/fleet.yaml").read_text(),
                         rf"containerPort: {self.port}\s+protocol: TCPUDP")
        self.assertIn(f"server:{self.admin_port}",
                      (DEPLOY / "prometheus/prometheus.yml").read_text())

    def test_the_images_build_context_is_enough_to_configure_the_server(self):
        context = self.folder()
        for name in re.findall(r"^!(.*)", (ROOT / ".dockerignore").read_text(), re.M):
            (context / name).parent.mkdir(parents=True, exist_ok=True)
            (context / name).symlink_to(ROOT / name)
        result = subprocess.run(["cmake", "--preset", "server"], cwd=context, text=True,
                                capture_output=True)
        self.assertEqual(result.returncode, 0, result.stderr)

    @unittest.skipIf(harness.SANITIZED or not shutil.which("dpkg-query"), "no image is made so")
    def test_the_gathered_image_has_certificates_and_room_for_the_page(self):
        root = self.folder()
        subprocess.run([DEPLOY / "gather-image", harness.BIN_DIR, root], check=True)
        self.assertEqual(sorted(file.name for file in (root / "usr/bin").iterdir()),
                         ["ratsnake-healthcheck", "ratsnake-hub", "ratsnake-server"])
        self.assertIn("BEGIN CERTIFICATE", (root / "etc/ssl/certs/ca-certificates.crt").read_text())
        self.assertLess(sum(file.stat().st_size for file in root.rglob("*")), 36e6)

    def test_the_server_accepts_every_setting_that_is_shipped(self):
        setting = r"(RATSNAKE_[A-Z_]+)(?:=|: |\n +value: )\"?([^\s\"$]+)"
        config = {"RATSNAKE_CONFIG": str(DEPLOY / "config/server.ini")}
        for name in "Dockerfile", "compose.yaml", "agones/fleet.yaml":
            variables = dict(re.findall(setting, (DEPLOY / name).read_text()))
            self.assertTrue(variables, name)
            result = harness.run("ratsnake-server", "--check-config", env={**variables, **config})
            self.assertEqual(result.returncode, 0, f"{name}: {result.stderr}")

    def test_the_fleet_drains_in_time_and_leaves_its_size_to_the_autoscaler(self):
        [fleet] = plain_yaml.load(DEPLOY / "agones/fleet.yaml")
        pod = fleet["spec"]["template"]["spec"]["template"]["spec"]
        variables = {each["name"]: each["value"] for each in pod["containers"][0]["env"]}
        printed = harness.run("ratsnake-server", "--print-config", env=variables).stdout
        self.assertIn("on_sigterm = drain\n", printed)
        self.assertGreater(int(pod["terminationGracePeriodSeconds"]),
                           int(re.search(r"^drain_seconds = (\d+)$", printed, re.M)[1]) + 20)
        self.assertNotIn("replicas", fleet["spec"])

    def test_every_unit_has_the_same_sandbox(self):
        sandboxes = [unit.read_text().split("CapabilityBoundingSet=")[1]
                     for unit in DEPLOY.glob("*.service")]
        self.assertEqual(sandboxes, sandboxes[:1] * 3)

    def test_alerts_and_the_manual_name_only_metrics_that_exist(self):
        text = (DEPLOY / "prometheus/alerts.yml").read_text()
        text += (ROOT / "docs/operating.md").read_text()
        named = set(re.findall(r"\bratsnake_\w+", text))
        self.assertTrue(named)
        hub = self.server(kind=community.Hub)
        self.assertEqual(named - {*self.server().metrics(), *hub.metrics()}, set())

    @unittest.skipUnless(shutil.which("dpkg-shlibdeps"), "dpkg-dev is not installed")
    def test_the_package_has_valid_settings_and_starts_nothing(self):
        project = self.folder()  # so that build/packages is left alone
        for name in "CMakeLists.txt", "LICENSE", "deploy", "docs", "scripts":
            (project / name).symlink_to(ROOT / name)
        package = subprocess.check_output([project / "scripts/package-server", harness.BIN_DIR],
                                          text=True).strip()
        root = self.folder() / "root"
        subprocess.run(["dpkg-deb", "--raw-extract", package, root], check=True)
        printed = subprocess.check_output(
            [root / "usr/bin/ratsnake-server", "--config", root / "etc/ratsnake/server.ini",
             "--print-config"], text=True, env=harness.environment())
        self.assertIn("data_dir = /var/lib/ratsnake\n", printed)
        self.assertEqual(list(root.rglob("*.wants")), [])
        self.assertNotRegex((root / "DEBIAN/postinst").read_text(),
                            r"systemctl (enable|start|restart|preset)")
        self.assert_units_make_a_community(root)

    def assert_units_make_a_community(self, root):
        """With the package's folders under `root`, and free ports."""
        for file in (root / "etc/ratsnake").iterdir():
            file.write_text(file.read_text().replace("/var/lib/", f"{root}/var/lib/"))

        def start(unit, kind, instance=""):
            text = (root / f"usr/lib/systemd/system/{unit}.service").read_text()
            text = text.replace("%i", instance)
            self.assertIn(f"ExecStart=/usr/bin/{kind.PROGRAM}\n", text)
            variables = dict(re.findall(r"(RATSNAKE_\w+)=(\S+)", text.replace("=/", f"={root}/")))
            started = self.server(kind=kind, name=root / "usr/bin" / kind.PROGRAM, data_dir=None,
                                  env=variables, settings={"hub.token": None})
            state = re.search("StateDirectory=(.*)", text)[1]
            self.assertTrue((root / "var/lib" / state / "ratsnake.db").exists())
            return started

        hub = start("ratsnake-hub", community.Hub)
        member = root / "etc/ratsnake/member.ini"
        self.assertIn("\nurl = http://127.0.0.1:7289/\n", member.read_text())
        member.write_text(member.read_text().replace("http://127.0.0.1:7289/", hub.url))
        for port in "7291", "7292":
            start("ratsnake-server@", harness.Server, port)
        self.assertEqual([server["member"] for server in hub.wait_for_servers(2)], [True, True])
