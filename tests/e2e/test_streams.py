"""The server runs whatever state its standard streams are in, and rests when it is empty."""

import fcntl
import os
import re
import subprocess
import time
from pathlib import Path

import harness


def wake_ups(pid):
    return sum(int(count) for status in Path(f"/proc/{pid}/task").glob("*/status")
               for count in re.findall(r"ctxt_switches:\s+(\d+)", status.read_text()))


def is_asleep(pid):
    before = wake_ups(pid)
    time.sleep(0.5)
    return wake_ups(pid) == before and ") S " in Path(f"/proc/{pid}/stat").read_text()


class Streams(harness.TestCase):
    def serves_and_stops(self, redirections="", **streams):
        data_dir = self.folder()
        flags = ["--bind", "127.0.0.1", "--port", "0", "--set", "admin.port=0",
                 "--data-dir", str(data_dir)]
        process = subprocess.Popen(
            ["sh", "-c", f'exec "$@" {redirections}', "sh", harness.program("ratsnake-server"),
             *flags], env=harness.environment(), **streams)
        self.addCleanup(self.end_process, process)
        harness.wait_for((data_dir / "running-0.txt").exists, "the server")

        def ctl(*words):
            return harness.run("ratsnake-server", *flags, "ctl", *words).stdout
        invite = harness.wait_for(lambda: re.search(r"invite: (\S+)", ctl("status")))[1]
        self.assert_played_cleanly(self.swarm(invite, seconds=0.1).wait())
        process.terminate()
        self.assertEqual(process.wait(harness.PATIENCE), 0)

    def test_closed_streams(self):
        self.serves_and_stops("<&- >&- 2>&-")

    def test_a_full_device(self):
        self.serves_and_stops("</dev/null >/dev/full")

    def test_a_pipe_whose_reader_has_gone(self):
        reader, writer = os.pipe()
        os.close(reader)
        self.addCleanup(os.close, writer)
        self.serves_and_stops(stdout=writer)

    def test_a_pipe_that_is_full_and_never_read(self):
        reader, writer = os.pipe()
        self.addCleanup(os.close, reader)
        self.addCleanup(os.close, writer)
        os.write(writer, bytes(fcntl.fcntl(writer, fcntl.F_GETPIPE_SZ)))
        self.serves_and_stops(stdout=writer)

    def test_an_empty_server_with_its_input_at_end_of_file_never_wakes(self):
        server = self.server(settings={"room.den.bots": 8})
        harness.wait_for(lambda: is_asleep(server.process.pid), "rest")
        if not harness.SANITIZED:
            # Its own pages. The libraries' add 10 MB, and more with each release of Debian.
            status = Path(f"/proc/{server.process.pid}/status").read_text()
            self.assertLess(int(re.search(r"RssAnon:\s*(\d+) kB", status)[1]), 5000)
        self.assert_played_cleanly(self.swarm(server.address, "--room", "den", seconds=0.1).wait())
        harness.wait_for(lambda: is_asleep(server.process.pid), "rest after play")

    def test_the_ready_line_reaches_a_pipe_at_every_log_level(self):
        server = self.server(settings={"log.level": "error"})
        self.assertEqual(server.stop(), 0)
        self.assertEqual(len(server.lines), 3, server.log)
