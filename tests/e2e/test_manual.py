"""The recipes of docs/operating.md work, and the messages that it quotes are really printed."""

import os
import re
import signal
import subprocess

import harness

MANUAL = (harness.ROOT / "docs/operating.md").read_text()


def section(heading):
    return re.search(rf"^#+ {heading}\n(.*?)^##", MANUAL, re.M | re.S)[1]


def first_recipe(heading):
    return re.search(r"```sh\n(.*?)```", section(heading), re.S)[1]


class Manual(harness.TestCase):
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

    def provoke_signs(self):
        """Returns all that the programs print when each thing in the table goes wrong."""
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
        return "\n".join(printed).replace(f"uid {os.getuid()}", "uid 65532")

    def test_every_quoted_sign_is_printed(self):
        signs = re.findall(r'^\| "(.*?)"', section("When something is wrong"), re.M)
        self.assertGreater(len(signs), 5)
        printed = self.provoke_signs()
        self.assertEqual([sign for sign in signs if sign not in printed], [], printed)
