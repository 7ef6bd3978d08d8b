"""A real etcd and kube-apiserver on loopback. There are no nodes and no controllers."""

import base64
import json
import os
import secrets
import subprocess
from pathlib import Path

import harness
from cluster import GROUP, Cluster

NAMESPACE = "games"


def any_shape(group, kind):
    """A definition that takes whatever it is given, for when Agones's own is not at hand."""
    schema = {"type": "object", "x-kubernetes-preserve-unknown-fields": True}
    return {"apiVersion": "apiextensions.k8s.io/v1", "kind": "CustomResourceDefinition",
            "metadata": {"name": f"{kind.lower()}s.{group}"},
            "spec": {"group": group, "scope": "Namespaced",
                     "names": {"kind": kind, "plural": f"{kind.lower()}s"},
                     "versions": [{"name": "v1", "served": True, "storage": True,
                                   "schema": {"openAPIV3Schema": schema}}]}}


class Allocations(Cluster):
    def admits(self, headers):
        """The kube-apiserver has checked the caller, and passes no token on."""
        return True


class ControlPlane:
    """It lasts as long as the harness.TestCase `test`. Behind it, `agones` serves allocations."""

    def __init__(self, test):
        self.test, self.folder, self.port = test, test.folder(), test.free_port()
        self.url = f"https://127.0.0.1:{self.port}"
        self.authority = self.folder / "apiserver.crt"
        self.token = secrets.token_hex(16)
        self._start_api()
        self.kubectl("create", "namespace", NAMESPACE)
        self.kubectl("label", "namespace", NAMESPACE, "pod-security.kubernetes.io/warn=restricted")
        self._add_agones()

    def start(self, *command):
        with open(self.folder / f"{command[0]}.log", "w") as log:
            process = subprocess.Popen(command, cwd=self.folder, stdout=log, stderr=log)
        self.test.addCleanup(self.test.end_process, process)

    def _start_api(self):
        store, peers = (f"http://127.0.0.1:{self.test.free_port()}" for _ in range(2))
        (self.folder / "users.csv").write_text(f"{self.token},admin,admin,system:masters\n")
        subprocess.run("openssl genrsa -out accounts.key".split(), cwd=self.folder, check=True)
        self.start("etcd", "--listen-client-urls", store, "--advertise-client-urls", store,
                   "--listen-peer-urls", peers, "--initial-advertise-peer-urls", peers,
                   "--initial-cluster", f"default={peers}")
        self.start("kube-apiserver", f"--etcd-servers={store}", "--bind-address=127.0.0.1",
                   "--advertise-address=127.0.0.1", "--endpoint-reconciler-type=none",
                   f"--secure-port={self.port}", "--cert-dir=.", "--token-auth-file=users.csv",
                   "--authorization-mode=RBAC", "--service-cluster-ip-range=10.96.0.0/24",
                   f"--service-account-issuer={self.url}",
                   "--service-account-key-file=accounts.key",
                   "--service-account-signing-key-file=accounts.key")
        harness.wait_for(lambda: self.authority.exists() and self.succeeds("get", "--raw=/readyz"),
                         "the kube-apiserver", seconds=180)

    def _add_agones(self):
        if "AGONES_CRDS" in os.environ:
            self.kubectl("create", "-f", Path(os.environ["AGONES_CRDS"]))
        else:
            for kind in "Fleet", "GameServer":
                self.create(any_shape("agones.dev", kind))
            self.create(any_shape("autoscaling.agones.dev", "FleetAutoscaler"))
        self.kubectl("wait", "--for=condition=established", "crd", "--all")

        self.agones = Allocations(self.test, NAMESPACE)
        group, version = GROUP.split("/")
        self.kubectl("create", "service", "externalname", "agones", "--external-name=localhost")
        self.create({"apiVersion": "apiregistration.k8s.io/v1", "kind": "APIService",
                     "metadata": {"name": f"{version}.{group}"},
                     "spec": {"group": group, "version": version, "insecureSkipTLSVerify": True,
                              "groupPriorityMinimum": 1000, "versionPriority": 15,
                              "service": {"namespace": NAMESPACE, "name": "agones",
                                          "port": self.agones.server_port}}})
        harness.wait_for(lambda: self.succeeds("explain", "fleet") and "gameserverallocations" in
                         self.run("api-resources").stdout, "Agones's kinds")

    def options(self):
        return ["--kubeconfig=/dev/null", f"--server={self.url}", f"--token={self.token}",
                f"--certificate-authority={self.authority}", f"--namespace={NAMESPACE}",
                f"--cache-dir={self.folder / secrets.token_hex(4)}"]

    def run(self, *arguments, text=None):
        return subprocess.run(["kubectl", *self.options(), *map(str, arguments)], input=text or "",
                              capture_output=True, text=True, timeout=harness.PATIENCE)

    def succeeds(self, *arguments):
        return self.run(*arguments).returncode == 0

    def kubectl(self, *arguments, text=None):
        done = self.run(*arguments, text=text)
        self.test.assertEqual(done.returncode, 0, done.stderr)
        return done.stdout

    def create(self, thing):
        self.kubectl("create", "-f", "-", text=json.dumps(thing))

    def get(self, *names):
        return json.loads(self.kubectl("get", *names, "-o", "json"))

    def mount_account(self, name):
        """The folder that a pod with that service account has."""
        folder = self.test.folder()
        (folder / "token").write_text(self.kubectl("create", "token", name))
        (folder / "ca.crt").write_text(self.authority.read_text())
        (folder / "namespace").write_text(NAMESPACE)
        return folder

    def variables_of(self, pod):
        """What the kubelet would give the pod's first container, with its secrets in folders."""
        container, variables, mounts = pod["containers"][0], {}, {}
        for source in container.get("envFrom", []):
            variables |= self.get("configmap", source["configMapRef"]["name"])["data"]
        volumes = {volume["name"]: volume for volume in pod["volumes"]}
        for mount in container["volumeMounts"]:
            folder = mounts[mount["mountPath"]] = self.test.folder()
            if secret := volumes[mount["name"]].get("secret"):
                for name, data in self.get("secret", secret["secretName"])["data"].items():
                    (folder / name).write_bytes(base64.b64decode(data))
        for each in container["env"]:
            folder, _, file = each["value"].rpartition("/")
            value = str(mounts[folder] / file) if folder in mounts else each["value"]
            for name in variables:
                value = value.replace(f"$({name})", variables[name])
            variables[each["name"]] = value
        return variables
