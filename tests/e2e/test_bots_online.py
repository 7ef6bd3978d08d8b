"""A program plays on a real server, through ratsnake-swarm. See docs/bots.md."""

import os

import bots
import harness
import sim_tool
from bots import shared_keys

# Nothing kills here, and there are always mice in sight.
SAFE = {"rules.arena_wraps": 1, "rules.bots": 0, "rules.obstacle_cover_percent": 0,
        "rules.hunger_seconds": 3000, "rules.mouse_quota": 8}

# Within a second this has rivals, mice, rocks and deaths, all on one screen.
EVENTFUL = {"rules.arena_width": 700, "rules.arena_height": 500, "rules.round_seconds": 2,
            "rules.hunger_seconds": 1, "rules.respawn_seconds": 0, "rules.seats": 2,
            "rules.obstacle_seconds": 0.1, "rules.obstacle_radius_max": 25,
            "rules.obstacle_clearance": 30, "rules.obstacle_cover_percent": 2,
            "rules.rivals": "ghost", "rules.snake_speed": 30}


def shape(value, path=""):
    """Every key of some JSON, with the type of its value."""
    if isinstance(value, dict):
        return {leaf for key in value for leaf in shape(value[key], f"{path}.{key}")}
    if isinstance(value, list):
        return {leaf for item in value for leaf in shape(item, f"{path}[]")}
    return {(path, float if type(value) is int else type(value))}


def shape_of_lines(lines):
    return {leaf for line in lines for leaf in shape(line, line["type"])}


def types_in(log):
    return [line["type"] for line in bots.lines_in(log)]


class Online(sim_tool.TestCase):
    def test_a_scenario_a_tournament_and_a_server_give_the_same_lines(self):
        logs = {name: self.here / name for name in ("server", "run", "tournament")}
        server = self.server(settings={**EVENTFUL, "rules.bots": 2, "server.record": "on",
                                       "server.results_seconds": 1})
        swarm = self.swarm(server.address, "--name", "ada", "--bot", bots.logging(logs["server"]))
        rules = [f"--set={key}={value}" for key, value in EVENTFUL.items()]
        self.sim("run", self.write("[rules]\nedition = 2\nbots = 2\n[snake.ada]\n"), *rules,
                 "--bot", f"ada={bots.logging(logs['run'])}")
        self.sim("tournament", *rules, "--seeds", "1..1", "--bot", "bob=ace",
                 "--bot", f"ada={bots.logging(logs['tournament'])}")
        expected = shape_of_lines(bots.lines_in(logs["run"]))
        self.assertLessEqual({"view.snakes[].body[].x", "view.mice[].vx", "view.obstacles[].solid",
                              "death.cause", "end.rank", "start.rules.mode"}, dict(expected).keys())
        self.assertEqual(shape_of_lines(bots.lines_in(logs["tournament"])), expected)

        harness.wait_for(lambda: expected <= shape_of_lines(bots.lines_in(logs["server"])),
                         "a whole round, and every key")
        self.assert_played_cleanly(swarm.stop())
        self.assertEqual(server.stop(), 0)
        lines = bots.lines_in(logs["server"])
        self.assertEqual(shape_of_lines(lines), expected)
        self.assert_true_to_the_replay(lines[:types_in(logs["server"]).index("end")],
                                       min(server.data_dir.glob("replays/*.rsr")))

    def assert_true_to_the_replay(self, lines, replay):
        ticks = {tick["tick"]: tick for tick in self.ticks(self.sim("trace", replay))}
        views = [line for line in lines if line["type"] == "view"]
        slots = [view["tick"] // 3 for view in views]
        self.assertEqual(slots, sorted(set(slots)))
        for view in views:
            tick = ticks[view["tick"]]
            snakes = {snake["name"]: snake for snake in tick["snakes"]}
            things = {thing["id"]: thing for thing in tick["mice"] + tick["obstacles"]}
            self.assert_close(view["you"], snakes["ada"], 0.005, length=0.5)
            for snake in view["snakes"]:
                self.assert_close(snake, snakes[snake["name"]], 1)
            for thing in view["mice"] + view["obstacles"]:
                self.assert_close(thing, things[thing["id"]], 1)
        deaths = [(tick["tick"], event["cause"]) for tick in ticks.values()
                  for event in tick["events"] if (event["type"], event.get("snake")) == (
                      "death", "ada")]
        told = [(line["tick"], line["cause"]) for line in lines if line["type"] == "death"]

        # A swarm that is stalled through a whole life tells only the later of two deaths.
        missed = [death for death, later in zip(deaths, deaths[1:]) if death not in told
                  and not any(death[0] < view["tick"] < later[0] for view in views)]
        self.assertEqual(told, [death for death in deaths if death not in missed])

    def assert_close(self, seen, true, tolerance, **tolerances):
        for key, value in shared_keys(seen, true).items():
            if type(value) in (int, float):
                error = (value - true[key] + 180) % 360 - 180 if key == "angle" else (
                    value - true[key])
                self.assertLessEqual(abs(error), tolerances.get(key, tolerance), (key, seen, true))
            else:
                self.assertEqual(value, true[key], (key, seen, true))

    def test_both_starters_catch_mice_marked_as_bots_and_can_be_thrown_out(self):
        server = self.server(settings=SAFE)
        swarms = {name: self.swarm(server.address, "--name", name, "--bot", command)
                  for name, command in bots.STARTERS.items()}
        for player in server.wait_for_players(2):
            self.assertTrue(player["bot"] and player["connected"] and player["identity"])
        harness.wait_for(lambda: all(player["score"] > 0 for player in server.get("/v1/players")),
                         "a meal each")
        self.assertEqual(server.post("/v1/kick", {"name": "python"})[0], 200)
        self.assertEqual(server.post("/v1/ban", {"name": "node"})[0], 200)
        for swarm in swarms.values():
            report = swarm.wait()
            self.assertEqual((report["dropped"], report["faults"]), (1, 0), report)

    def test_a_bot_counts_against_the_limits(self):
        server = self.server(settings={"server.max_per_address": 1})
        self.swarm(server.address, "--bot", "ace")
        self.assertTrue(server.wait_for_players(1)[0]["bot"])
        self.assertEqual(self.swarm(server.address, "--bot", "ace").wait()["joined"], 0)

    def test_a_bot_is_in_the_results_but_on_no_leaderboard_and_may_exit_after_each_round(self):
        server = self.server(settings={**SAFE, "rules.round_seconds": 1,
                                       "server.results_seconds": 0})
        log = self.here / "starts"
        one_round = bots.script(f"""read -r line; echo "$line" >>"$1"
            while read -r line; do case $line in
                *'"view"'*) {bots.answer(0)};; *'"end"'*) exit;; esac; done""", log)
        swarm = self.swarm(server.address, "--name", "Robo", "--bot", one_round)
        self.swarm(server.address, "--name", "Ada")
        harness.wait_for(lambda: len(types_in(log)) > 1 and {("Robo", True), ("Ada", False)} == {
            (row["name"], row["bot"]) for row in server.get("/v1/results")}, "a second round")
        self.assertEqual({row["name"] for row in server.get("/v1/leaderboard")}, {"Ada"})
        self.assertEqual(set(types_in(log)), {"start"})
        self.assert_played_cleanly(swarm.stop())

    def test_while_an_answer_is_late_the_last_target_holds_and_no_views_pile_up(self):
        server = self.server(settings=SAFE)
        log, gate = self.here / "lines", self.here / "gate"
        os.mkfifo(gate)
        targets = os.open(gate, os.O_RDWR)
        self.addCleanup(os.close, targets)
        waiting = bots.logging(log, f"read -r target <{gate}; {bots.answer('$target')}")
        swarm = self.swarm(server.address, "--bot", waiting, "--bot-timeout", 600)
        server.wait_for_players(1)

        def heads_up():
            return abs(server.get("/v1/players")[0]["angle"] - 90) < 0.01
        os.write(targets, b"90\n")
        harness.wait_for(lambda: heads_up() and len(bots.views_in(log)) == 2, "the turn")
        server.wait_for_ticks(60)
        self.assertTrue(heads_up())
        self.assertEqual(len(bots.views_in(log)), 2)

        os.write(targets, b"90\n")
        harness.wait_for(lambda: len(bots.views_in(log)) == 3, "the next view")
        _, stale, fresh = bots.views_in(log)
        self.assertGreater(fresh["tick"] - stale["tick"], 30)
        os.write(targets, b"90\n" * 1000)
        report = swarm.stop()
        self.assert_played_cleanly(report)
        self.assertGreater(report["views_missed"], 0)

    def test_a_bot_with_a_fault_is_named_and_leaves(self):
        server = self.server(settings=SAFE)
        swarms = [(self.swarm(server.address, "--bot", command), cause)
                  for command, cause in bots.FAULTY.values()]
        swarms.append((self.swarm(server.address, "--bot", "sleep 600", "--bot-timeout", 0.1),
                       'bot "sleep 600" timed out'))
        for swarm, cause in swarms:
            report = swarm.wait()
            self.assertEqual((report["status"], report["faults"]), (1, 1), report)
            self.assertIn(cause, report["errors"])

    def test_a_bot_is_ready_in_a_lobby_and_nothing_outlives_the_swarm(self):
        server, log = self.server(settings=SAFE), self.here / "ids"
        swarm = self.swarm(server.address, "--party", "new", "--bot",
                           bots.family(log, f"{bots.on_each_view(bots.answer(0))}; wait"))
        harness.wait_for(lambda: len(bots.family_in(log)) == 3 and [
            room for room in server.get("/v1/rooms") if room["party"] and not room["waiting"]],
            "the round")
        self.assert_played_cleanly(swarm.stop())
        self.assertEqual(bots.living(bots.family_in(log)), [])
