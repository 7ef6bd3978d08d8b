"""The recipes of docs/operating.md work, and the messages that it quotes are really printed."""

import os
import re
import signal
import socket
import subprocess

import community
import harness
from cluster import FLEET, Cluster

MANUAL = (harness.ROOT / "docs/operating.md").read_text()


def section(heading):
    return re.search(rf"^#+ {heading}\n(.*?)^##", MANUAL, re.M | re.S)[1]


def first_recipe(heading):
    return re.search(r"```sh\n(.*?)```", section(heading), re.S)[1]


class Manual(community.TestCase):
    def follow(self, heading, **variables):
        variables["PATH"] = f"{harness.BIN_DIR}:{os.environ['PATH']}"
        subprocess.run(["sh", "-ec", first_recipe(heading)], check=True, timeout=harness.PATIENCE,
                       env={**os.environ, **{key: str(value) for key, value in variables.items()}})

    def test_a_restore_after_kill_9_gives_back_exactly_the_backup(self):
        server = self.server()
        folders = {"RATSNAKE_SERVER_DATA_DIR": server.data_dir, "RATSNAKE_SERVER_PORT": server.port,
                   "BACKUP": self.folder() / "my backup"}
        server.command("ctl", "ban", "192.0.2.1")
        self.follow("Backing up", **folders)
        server.command("ctl", "ban", "192.0.2.2")
        server.stop(signal.SIGKILL)
        self.follow("Restoring", **folders)
        restored = self.server(data_dir=server.data_dir)
        self.assertEqual([ban["address"] for ban in restored.get("/v1/bans")], ["192.0.2.1"])
        self.assertEqual(restored.invite.split("/")[1], server.invite.split("/")[1])

    def test_the_upgrade_removes_the_container_only_once_it_is_backed_up(self):
        self.assertRegex(first_recipe("Stopping, upgrading and backing up"),
                         r"docker wait .* && docker cp .* && docker rm ")

    def provoke_signs_of_a_hub(self):
        """Returns each program that is about to print one, with a part of it."""
        cluster = Cluster(self)
        fleet = {"env": cluster.env, "settings": {"hub.agones_fleet": FLEET,
                                                  "hub.agones_account": cluster.account}}
        hub = self.hub(**fleet)
        hub.wait_for_log("no server")
        [stranger] = cluster.add_servers(1, {"hub.url": hub.url, "hub.token": "wrong"}, delay=0)

        other_hub = self.hub()
        twins = [self.member(other_hub, settings={"server.public_address": "192.0.2.1:7287"})
                 for _ in range(2)]
        silent = self.enterContext(socket.socket())
        silent.bind(("127.0.0.1", 0))
        port = silent.getsockname()[1]
        orphan = self.server(settings={"hub.url": f"http://127.0.0.1:{port}/"})
        pod = self.server(env={"AGONES_SDK_HTTP_PORT": str(port)})
        return [(hub, "has not reported"), (stranger, "token"), (twins[0], "another server"),
                (orphan, "does not answer"), (pod, "no address")]

    def provoke_signs(self):
        """Returns all that the programs print when each thing in the table goes wrong."""
        pending = self.provoke_signs_of_a_hub()
        only_key = self.folder()
        (only_key / "server.key").write_text("5" * 64)
        silent = self.enterContext(harness.udp_socket())
        unanswered = self.swarm(f"127.0.0.1:{silent.getsockname()[1]}")

        data_dir = self.folder()
        self.server(data_dir=data_dir).stop()
        (data_dir / "server.key").unlink()
        subprocess.run(["sqlite3", data_dir / "ratsnake.db", "CREATE TRIGGER jam BEFORE INSERT ON"
                        " bans BEGIN SELECT raise(ABORT, 'jammed'); END"], check=True)
        server = self.server(data_dir=data_dir, env={"RATSNAKE_SERVER_NAME": '"Den"'})
        printed = [self.swarm(f"{server.address}/{'0' * 32}").wait()["errors"],
                   server.command("ctl", "ban", "192.0.2.1").stderr]
        server.stop(signal.SIGKILL)

        subprocess.run(["sqlite3", data_dir / "ratsnake.db", "PRAGMA user_version = 99"],
                       check=True)
        crowded = self.server(settings={"rules.seats": 2048, "rules.bots": 2048,
                                        "rules.area_per_seat": 1000})
        self.swarm(crowded.address)
        crowded.wait_for_log("over its budget")
        printed += [crowded.log, server.log, server.command().stderr,
                    self.server(data_dir=only_key).log, unanswered.wait()["errors"]]
        printed += [program.wait_for_log(part).string for program, part in pending]
        return "\n".join(printed).replace(f"uid {os.getuid()}", "uid 65532")

    def test_every_quoted_sign_is_printed(self):
        signs = re.findall(r'^\| "(.*?)"', section("When something is wrong"), re.M)
        self.assertGreater(len(signs), 5)
        printed = self.provoke_signs()
        self.assertEqual([sign for sign in signs if sign not in printed], [], printed)
