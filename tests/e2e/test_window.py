"""The real game from its command line, and through its menus by keyboard or mouse alone."""

import json
import os
import pathlib
import shutil
import signal
import struct
import subprocess

import desktop
import harness

LOCAL_HOSTING = "[host]\nport = 0\nthis_computer_only = on\n"


def png_size(path):
    header = path.read_bytes()[:24]
    assert header.startswith(b"\x89PNG"), header
    return struct.unpack(">II", header[16:])


def status_of(pid):
    """Its state, its parent and more, or nothing if it is gone."""
    try:
        with open(f"/proc/{pid}/stat", errors="replace") as status:
            return status.read().rsplit(")", 1)[1].split()
    except (FileNotFoundError, ProcessLookupError):
        return []


def children_of(process):
    def is_child(pid):
        return status_of(pid)[1:2] == [str(process.pid)]
    return [pid for pid in os.listdir("/proc") if pid.isdigit() and is_child(pid)]


def is_running(pid):
    return status_of(pid)[:1] not in ([], ["Z"])


class Flags(harness.TestCase):
    def run_without_display(self, *arguments):
        return harness.run("ratsnake", *arguments, env=desktop.game_environment(self.folder(), ""))

    def test_bad_usage_exits_2_and_names_the_cause(self):
        junk = self.folder() / "junk.rsr"
        junk.write_text("This is no replay, however long it goes on for.")
        for arguments, cause in (
                (["--sollo"], "--solo"), (["--solo", "--mode", "tag"], "waves"),
                (["--mode", "hunt"], "--solo"), (["--room", "den"], "address"),
                (["--after", "2"], "--screenshot"), (["127.0.0.1", "--solo"], "only one"),
                (["127.0.0.1:99999"], "port"), (["127.0.0.1", "--room", "x" * 99], "--room"),
                (["--solo", "--mode", "waves", "--bots", "8"], "at most 7"),
                (["--replay", junk], "junk.rsr")):
            with self.subTest(arguments):
                result = self.run_without_display(*arguments)
                self.assertEqual(result.returncode, 2)
                self.assertIn(cause, result.stderr)

    def test_help_needs_no_display_and_play_says_that_it_does(self):
        self.assertIn("--autopilot", self.run_without_display("--help").stdout)
        result = self.run_without_display("--solo")
        self.assertEqual(result.returncode, 1)
        self.assertIn("cannot open a window", result.stderr)

    def with_dead_display(self):
        """SDL is left to pick its driver, and the display's socket does not exist."""
        home = self.folder()
        environment = harness.environment({
            **desktop.game_environment(home, ""), "XDG_RUNTIME_DIR": str(home),
            "WAYLAND_DISPLAY": "gone"})
        del environment["SDL_VIDEODRIVER"]
        return {"env": environment, "capture_output": True, "encoding": "utf-8",
                "timeout": harness.PATIENCE}

    def test_a_display_that_does_not_answer_is_no_display(self):
        result = subprocess.run([harness.program("ratsnake")], **self.with_dead_display())
        self.assertEqual(result.returncode, 1)
        self.assertIn("cannot open a window", result.stderr)

    def test_run_starts_a_server_when_the_display_does_not_answer(self):
        """In a tree where the game is real, building does nothing, and the server only says so."""
        tree = self.folder()
        shutil.copy(pathlib.Path(__file__).parents[2] / "run", tree)
        for name, body in (("scripts/install-packages", ""), ("path/cmake", ""),
                           ("build/server-only/bin/ratsnake-server", 'echo serving "$@"')):
            (tree / name).parent.mkdir(parents=True)
            (tree / name).write_text(f"#!/bin/sh\n{body}\n")
            (tree / name).chmod(0o755)
        (tree / "build/bin").mkdir()
        (tree / "build/bin/ratsnake").symlink_to(harness.program("ratsnake"))
        options = self.with_dead_display()
        options["env"]["PATH"] = f"{tree / 'path'}:{os.environ['PATH']}"
        result = subprocess.run([tree / "run"], **options)
        self.assertEqual(result.stdout, "serving --bind 127.0.0.1\n", result.stderr)


class CommandLine(desktop.TestCase):
    def expect_failure(self, game, words):
        self.assertEqual(game.wait(), 1)
        self.assertIn(words, game.errors)
        self.assertFalse((self.home / "shot.png").exists())

    def screenshot(self, *arguments):
        return self.start_game(*arguments, "--screenshot", "shot.png", "--after", 0.2)

    def test_a_screenshot_has_the_size_of_the_canvas(self):
        game = self.screenshot("--solo", "--mode", "waves", "--difficulty", "hard", "--seed", 3)
        self.assertEqual((game.wait(), game.errors), (0, ""))
        self.assertEqual(png_size(self.home / "shot.png"), (1280, 800))

    def test_the_window_fits_a_small_screen_and_a_display_that_answers_passes_the_check(self):
        self.display = desktop.Display((1366, 768))
        self.addCleanup(self.display.close)
        self.assertEqual(self.start_game("--check-display").wait(), 0)
        game = self.start_game().find_window()
        self.assertIn("1152x720", self.display.xdotool("getwindowgeometry", game.window))

    def resumed_run(self):
        """Returns the game, and a function that says whether it has saved the run again."""
        save = self.home / "data/ratsnake/waves.save"
        save.parent.mkdir(parents=True)
        sample = pathlib.Path(__file__).parents[1] / "formats/solo-v1.save"
        shutil.copy(sample, save)
        game = self.game()
        game.press("Down", "Return")
        game.wait_for_screen("Match")

        # Until the run's first frame, the old file is all there is to keep.
        for screen in "Menu", "Match":
            game.press("Escape")
            game.wait_for_screen(screen)
        self.assertEqual(save.read_bytes(), sample.read_bytes())
        return game, lambda: save.read_bytes() != sample.read_bytes()

    def test_a_run_is_saved_when_the_terminal_closes(self):
        game, is_saved = self.resumed_run()
        game.process.send_signal(signal.SIGHUP)
        self.assertEqual(game.wait(), 0)
        self.assertTrue(is_saved())

    def test_a_run_is_saved_when_the_display_goes_away(self):
        game, is_saved = self.resumed_run()
        self.display.close()
        status = game.wait()
        self.assertTrue(is_saved(), (status, game.errors))

    def test_a_screenshot_that_cannot_be_saved_exits_1(self):
        game = self.start_game("--screenshot", "absent/shot.png", "--after", 0)
        self.expect_failure(game, "absent/shot.png")

    def test_an_absent_server_exits_1(self):
        with harness.udp_socket() as silent:
            address = "127.0.0.1:%d" % silent.getsockname()[1]
            self.expect_failure(self.screenshot(address), address)

    def test_a_full_server_exits_1_and_so_does_one_that_goes_away(self):
        server = self.server(settings={"server.max_players": 2})
        games = [self.game(server.address, "--autopilot") for _ in range(2)]
        server.wait_for_players(2)  # two windows of one person, with one key
        self.expect_failure(self.screenshot(server.address), "full")
        server.stop()
        for game in games:
            self.expect_failure(game, f"{server.address}: The server has shut down")

    def test_a_server_that_vanishes_is_reported_while_the_game_still_tries(self):
        server = self.server()
        game = self.game(server.address, "--autopilot")
        server.wait_for_players(1)
        game.wait_for_screen("Match")
        server.stop(signal.SIGKILL)
        harness.wait_for(lambda: "stopped answering" in game.errors, "the message")
        self.assertEqual(game.screen(), "Match")


class Menus(desktop.TestCase):
    def follow(self, game, steps):
        for step, screen in steps:
            if isinstance(step, str):
                game.press(*step.split())
            else:
                game.click(*step)
            game.wait_for_screen(screen)

    def test_the_keyboard_alone_goes_from_the_title_into_a_match_and_back(self):
        server = self.server()
        game = self.game()
        self.follow(game, [("Return", "Match"), ("Escape", "Menu"),
                           ("Up Right Return", "Question"), ("Left Return", ""),
                           ("Down Down Down Right Return", "Join")])
        game.type(server.address)
        self.follow(game, [("Return", "Server"), ("Return", "Match")])
        server.wait_for_players(1)
        self.follow(game, [("Escape", "Menu"), ("Up Return", "Server")])
        server.wait_for_players(0)
        self.follow(game, [("Escape", "Join"), ("Escape", "")])

    def test_the_mouse_alone_goes_from_the_title_into_a_match_and_back(self):
        game = self.game()
        self.follow(game, [((260, 293), "Match"), ((33, 33), "Menu"), ((750, 520), "Question"),
                           ((470, 465), "")])
        game.click(410, 697)
        self.assertEqual(game.wait(), 0)

    def host(self):
        self.write_settings(LOCAL_HOSTING)
        game = self.game("--name", "Ada")
        self.follow(game, [("Down Down Down Down Left Return", "Host"), ("Return", "Lobby"),
                           ("Return", "Match")])
        harness.wait_for(lambda: list(self.home.glob("data/ratsnake/host/replays/*.rsr")),
                         "the hosted round")
        [server] = children_of(game.process)
        return game, server

    def test_a_hosted_game_is_recorded_and_ends_with_the_window(self):
        game, server = self.host()
        self.assertEqual(game.quit(), 0)
        self.assertFalse(is_running(server))
        [replay] = self.home.glob("data/ratsnake/host/replays/*.rsr")
        self.assertEqual(harness.run("ratsnake-sim", "verify", replay).returncode, 0)
        self.assertEqual(self.start_game("--replay", replay, "--screenshot", "r.png", "--after",
                                         0).wait(), 0)

    def test_a_hosted_server_does_not_outlive_a_crash(self):
        game, server = self.host()
        game.process.kill()
        game.wait()
        harness.wait_for(lambda: not is_running(server), "the server to stop")

    def test_a_hosted_game_has_the_chosen_mode_and_password(self):
        port = self.free_port()
        self.write_settings(LOCAL_HOSTING.replace("port = 0", f"port = {port}\nmode = waves"))
        game = self.game(env={"RATSNAKE_SERVER_MAX_PLAYERS": "1"})  # meant for another server
        self.follow(game, [("Down Down Down Down Left Return", "Host")])
        game.click(800, 535)
        game.type("it's $(ours)")
        self.follow(game, [("Down Down Return", "Lobby"), ("Return", "Match")])
        harness.wait_for(lambda: list(self.home.glob("data/ratsnake/host/replays/*.rsr")),
                         "the hosted round")
        self.assertIn("password", self.swarm(f"127.0.0.1:{port}", seconds=1).wait()["errors"])
        friend = self.swarm(f"127.0.0.1:{port}", "--password", "it's $(ours)", seconds=1)
        self.assert_played_cleanly(friend.wait())
        self.assertEqual(game.quit(), 0)
        [replay] = self.home.glob("data/ratsnake/host/replays/*.rsr")
        last = json.loads(harness.run("ratsnake-sim", "trace", replay).stdout.splitlines()[-1])
        self.assertGreaterEqual(last["round"]["wave"], 1)

    def test_the_menus_go_on_while_a_server_stops_and_the_next_one_waits_for_its_port(self):
        port = self.free_port()
        self.write_settings(LOCAL_HOSTING.replace("port = 0", f"port = {port}"))
        game = self.game()
        self.follow(game, [("Down Down Down Down Left Return", "Host"), ("Return", "Lobby"),
                           ("Left Return", "Hosting")])
        [stuck] = children_of(game.process)
        os.kill(int(stuck), signal.SIGSTOP)
        self.follow(game, [("Left Return", "Question"), ("Left Return", "Host")])
        self.assertTrue(is_running(stuck))
        self.follow(game, [("Return", "Lobby")])
        self.assertFalse(is_running(stuck))

    def test_stopping_with_guests_asks_first(self):
        port = self.free_port()
        self.write_settings(LOCAL_HOSTING.replace("port = 0", f"port = {port}"))
        game = self.game()
        self.follow(game, [("Down Down Down Down Left Return", "Host"), ("Return", "Lobby"),
                           ("Left Return", "Hosting")])
        self.swarm(f"127.0.0.1:{port}")
        harness.wait_for(lambda: list(self.home.glob("data/ratsnake/host/replays/*.rsr")),
                         "the guest's round")
        [server] = children_of(game.process)
        self.follow(game, [("Return", "Match"), ("Escape", "Menu"), ("Up Return", "Hosting"),
                           ("Left Return", "Question"), ("Return", "Hosting")])
        self.assertTrue(is_running(server))
        self.follow(game, [("Return", "Question"), ("Left Return", "Host")])
        harness.wait_for(lambda: not is_running(server), "the server to stop")

    def test_hosting_on_a_port_in_use_says_so(self):
        with harness.udp_socket() as taken:
            port = taken.getsockname()[1]
            self.write_settings(LOCAL_HOSTING.replace("port = 0", f"port = {port}"))
            self.follow(self.game(), [("Down Down Down Down Left Return", "Host"),
                                      ("Return", "Message"), ("Return", "Host")])
