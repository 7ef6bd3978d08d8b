"""The manifests of deploy/, and the manual's commands for them, against a real kube-apiserver."""

import json
import re
import shlex
import shutil
import subprocess

import community
import harness
import web_client as web
from control_plane import NAMESPACE, ControlPlane

MANUAL = (harness.ROOT / "docs/operating.md").read_text()
AS_HUB = f"--as=system:serviceaccount:{NAMESPACE}:ratsnake-hub"


class Manifests(community.TestCase):
    def setUp(self):
        self.api = ControlPlane(self)
        self.project = self.folder()
        shutil.copytree(harness.ROOT / "deploy", self.project / "deploy",
                        ignore=shutil.ignore_patterns("hub.token"))

    def follow(self, words):
        """Runs the manual's block of commands that holds those words."""
        blocks = re.findall(r"```sh\n(.*?)```", MANUAL, re.S)
        [recipe] = [block for block in blocks if words in block]
        kubectl = f'kubectl() {{ command kubectl {shlex.join(self.api.options())} "$@"; }}\n'
        done = subprocess.run(["sh", "-ec", kubectl + recipe], cwd=self.project, text=True,
                              capture_output=True, timeout=harness.PATIENCE)
        self.assertEqual(done.returncode, 0, done.stderr)
        self.assertNotIn("Warning", done.stderr)
        return done.stdout

    def test_one_apply_gives_a_hub_that_allocates_from_its_fleet(self):
        refusal = self.api.run("apply", "-k", self.project / "deploy/kubernetes")
        self.assertIn("hub.token", refusal.stderr)
        self.assertEqual(self.api.get("deployments,fleets")["items"], [])
        self.follow("apply -k deploy/kubernetes")

        self.assert_another_apply_keeps_the_fleets_size()
        self.assert_the_role_can_only_allocate()
        hub_pod = self.api.get("deployment", "ratsnake-hub")["spec"]["template"]
        server_pod = self.api.get("fleet", "ratsnake")["spec"]["template"]["spec"]["template"]
        self.assert_the_pods_settings_work(hub_pod["spec"], server_pod["spec"])
        self.assert_prometheus_finds(hub_pod, server_pod)

    def assert_another_apply_keeps_the_fleets_size(self):
        self.api.kubectl("patch", "fleet", "ratsnake", "--type=merge", '-p={"spec":{"replicas":7}}')
        fleet = self.project / "deploy/agones/fleet.yaml"
        fleet.write_text(fleet.read_text().replace("periodSeconds: 5", "periodSeconds: 6"))
        self.api.kubectl("apply", "-k", self.project / "deploy/kubernetes")
        spec = self.api.get("fleet", "ratsnake")["spec"]
        self.assertEqual((spec["replicas"], spec["template"]["spec"]["health"]["periodSeconds"]),
                         (7, 6))

    def assert_the_role_can_only_allocate(self):
        def granted(namespace):
            hubs, anybodys = (
                {" ".join(line.split()) for line in self.api.kubectl(
                    "auth", "can-i", "--list", f"--namespace={namespace}", who).splitlines()}
                for who in (AS_HUB, AS_HUB + "-not"))
            return hubs - anybodys
        self.assertEqual(granted(NAMESPACE),
                         {"gameserverallocations.allocation.agones.dev [] [] [create]"})
        self.assertEqual(granted("default"), set())
        for command in "get secrets", "get gameservers", "delete fleet ratsnake":
            self.assertIn("Forbidden", self.api.run(*command.split(), AS_HUB).stderr)

    def assert_the_pods_settings_work(self, hub_pod, server_pod):
        on_loopback = {"admin.bind": "127.0.0.1", "hub.token": None}
        account = self.api.mount_account(hub_pod["serviceAccountName"])
        hub = self.hub(settings={**on_loopback, "hub.agones_account": account}, env={
            **self.api.variables_of(hub_pod), "KUBERNETES_SERVICE_HOST": "127.0.0.1",
            "KUBERNETES_SERVICE_PORT": str(self.api.port)})
        hub.wait_for_log("UnAllocated")
        [rule] = self.api.get("ingress", "ratsnake-hub")["spec"]["rules"]
        self.assertIn(f"play at https://{rule['host']}/", hub.log)

        variables = self.api.variables_of(server_pod)
        [port] = self.api.get("service", "ratsnake-hub")["spec"]["ports"]
        self.assertEqual(variables["RATSNAKE_HUB_URL"], f"http://ratsnake-hub:{port['port']}/")
        [server] = self.api.agones.add_servers(1, on_loopback,
                                               env={**variables, "RATSNAKE_HUB_URL": hub.url})
        hub.wait_for_servers(1)
        self.assertEqual(hub.play()[1]["invite"], server.invite)
        self.assert_played_cleanly(self.swarm(server.invite, seconds=1).wait())

    def assert_prometheus_finds(self, hub_pod, server_pod):
        """The pods are only records, whose address is loopback. Prometheus notes where it found
        each, and scrapes only itself."""
        self.api.kubectl("create", "serviceaccount", "default")
        for name, pod in ("hub", hub_pod), ("server", server_pod):
            self.api.create({"apiVersion": "v1", "kind": "Pod", "spec": pod["spec"],
                             "metadata": {**pod["metadata"], "name": name}})
            self.api.kubectl("patch", "pod", name, "--subresource=status", "--type=merge",
                             '-p={"status":{"podIP":"127.0.0.1"}}')
        files = self.api.get("configmap", "ratsnake-prometheus")["data"]
        outside = {"api_server": self.api.url, "authorization": {"credentials": self.api.token},
                   "tls_config": {"ca_file": str(self.api.authority)},
                   "namespaces": {"names": [NAMESPACE]}}
        port = self.free_port()
        files["prometheus.yml"] = re.sub(
            r"namespaces:\s+own_namespace: true",
            "\n        ".join(f"{key}: {json.dumps(outside[key])}" for key in outside),
            files["prometheus.yml"]) + (
            "      - {source_labels: [__address__], target_label: found_at}\n"
            f"      - {{replacement: '127.0.0.1:{port}', target_label: __address__}}\n")
        for name, text in files.items():
            (self.api.folder / name).write_text(text)
        self.api.start("prometheus", f"--web.listen-address=127.0.0.1:{port}")

        def targets():
            try:
                reply = web.get(port, "/api/v1/targets")
            except OSError:
                return None
            return reply.status == 200 and json.loads(reply.body)["data"]["activeTargets"]
        harness.wait_for(lambda: len(targets() or []) >= 2, "two targets")
        self.assertCountEqual([target["labels"] for target in targets()], [
            {"job": "ratsnake-hub", "instance": "hub", "found_at": "127.0.0.1:7290"},
            {"job": "ratsnake", "instance": "server", "found_at": "127.0.0.1:7288"}])

    def test_the_fleet_alone_gives_a_matchmaker_an_invite_or_a_refusal(self):
        self.follow("apply -k deploy/agones")
        self.assertEqual(self.follow("allocation.yaml"), "no place: UnAllocated\n")
        [server] = self.api.agones.add_servers(1, {})
        self.assertEqual(self.follow("allocation.yaml"), server.invite + "\n")
        self.assertEqual(server.sidecar.counters["players"][0], 1)
