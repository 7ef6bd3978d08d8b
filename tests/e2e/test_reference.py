"""docs/configuration.md says what the programs do."""

import configparser
import re

import harness

PAGE = (harness.ROOT / "docs/configuration.md").read_text(encoding="utf-8")


def first_columns(pattern, text=PAGE):
    """Maps each table row whose first cell matches to the rest of that row."""
    return dict(re.findall(rf"^\| `({pattern})`[ †]*\|(.*)$", text, re.MULTILINE))


class Reference(harness.TestCase):
    def test_every_key_is_listed_with_its_default(self):
        printed = configparser.ConfigParser()
        printed.read_string(harness.run("ratsnake-server", "--print-config",
                                        env={"HOME": "", "XDG_DATA_HOME": ""}).stdout)
        real = {f"{section}.{key}": value for section in printed if section != "rules"
                for key, value in printed[section].items()}
        rows = first_columns(r"\w+\.\w+", PAGE.split("### Reloading")[0])
        listed = {key: row.split("|")[0].strip("` ") for key, row in rows.items()}
        self.assertEqual(listed, real)

    def test_every_flag_is_listed(self):
        real = {flag for name in ("ratsnake-server", "ratsnake-swarm")
                for flag in re.findall(r"^  (--[a-z-]+)", harness.run(name, "--help").stdout, re.M)}
        self.assertEqual(set(re.findall(r"`(--[a-z-]+)", PAGE)), real)

    def test_every_metric_is_listed(self):
        text = self.server().http("GET", "/metrics")[1]
        self.assertEqual(set(first_columns(r"(?:ratsnake|process)_\w+")),
                         set(re.findall(r"^# TYPE (\w+)", text, re.MULTILINE)))

    def test_every_route_exists_and_gives_the_listed_keys(self):
        server = self.server(settings={"rules.round_seconds": 1})
        self.swarm(server.address)
        server.wait_for_log("result saved")
        server.post("/v1/ban", {"address": "192.0.2.1"})
        server.post("/v1/mute", {"address": "192.0.2.1"})
        server.post("/v1/role", {"name": "Swarm 1", "role": "member"})
        routes = first_columns(r"GET /v1/(?!backup)\w+")
        self.assertEqual(len(routes), 9)
        for route, row in routes.items():
            answer = server.get(route.split()[1])
            keys = list(answer[0] if isinstance(answer, list) else answer)
            self.assertEqual(re.findall(r"`(\w+)`", row), keys)
        for route in first_columns(r"POST /v1/\w+"):
            self.assertEqual(server.http("GET", route.split()[1], token=server.token)[0], 405)
