"""Measures the page in Chromium: scripts/test-web --benchmark. docs/browser.md has the methods."""

import os
import statistics
import sys
import time

import browser as browsers
import harness

RUNS = 3
SCREEN = (844, 390)
PLAY_SECONDS = 12
OUTAGE_SECONDS = 2
FRESH_MS = 100  # how much later than usual a snapshot may be
TICK_MS = 1000 / 60

# An impatient player, who swaps between two keys from the moment that the page is there.
STEERER = """
    let turn = 0;
    setInterval(() => {
        const code = ++turn % 20 < 10 ? "ArrowUp" : "ArrowLeft";
        for (const type of document.title.startsWith("Match") ? ["keydown", "keyup"] : []) {
            dispatchEvent(new KeyboardEvent(type, {code, key: code}));
        }
    }, 30);"""

# The start and length of every frame, of every other task of 50 ms or more, and of every wait for
# WebGL, which is drawn in software here. Chromium would wait for that drawing after the frame's
# script, where it cannot be timed, so each frame ends by reading a pixel.
STOPWATCH = """
    const [tasks, waits] = window.timings = [[], []];
    const timed = (work, list, leastMs) => function (...values) {
        const began = performance.now();
        const result = work.apply(this, values);
        const took = performance.now() - began;
        took >= leastMs && list.push([began, took]);
        return result;
    };
    const webgl = WebGLRenderingContext.prototype;
    for (const [name, {value}] of Object.entries(Object.getOwnPropertyDescriptors(webgl))) {
        if (typeof value === "function" && name !== "constructor") {
            webgl[name] = timed(value, waits, 0.5);
        }
    }
    const finishDrawing = () => {
        const context = canvas.getContext("webgl");
        context.readPixels(0, 0, 1, 1, context.RGBA, context.UNSIGNED_BYTE, new Uint8Array(4));
    };
    const request = requestAnimationFrame;
    window.requestAnimationFrame = (work) => {
        if (!window.firstFrameEnded) {
            finishDrawing();
            window.firstFrameEnded = performance.now();
        }
        return request(timed((time) => (work(time), finishDrawing()), tasks, 0));
    };
    new PerformanceObserver((list) => list.getEntries().forEach(
        (task) => tasks.push([task.startTime, task.duration]))).observe({type: "longtask"});"""

# The time and the newest tick, whenever that changes.
ARRIVALS = f"""
    {browsers.MAIN_MODULE}.then((main) => {{
        const arrivals = window.arrivals = [];
        setInterval(() => {{
            const tick = Number(/^snapshot\\t(\\d+)/m.exec(main.describe())?.[1]);
            tick && tick !== arrivals.at(-1)?.[1] && arrivals.push([Date.now(), tick]);
        }}, 5);
        arguments[0]();
    }});"""


class Benchmark(browsers.TestCase):
    """It is a test case only for what that starts and cleans up."""

    def seconds_to_steer(self):
        """Every server has a port of its own, so no cache has anything of its page."""
        server, browser = self.web_server(), self.browser()
        browser.resize(*SCREEN)
        browser.before_each_page(STEERER)
        began = time.monotonic()
        browser.devtools("Page.navigate",
                         url=f"http://{browsers.ADDRESS}:{server.port}/play?name=Ada")
        first = self.player(server, alive=True)["angle"]
        harness.wait_for(lambda: self.player(server)["angle"] != first, "a turn")
        return time.monotonic() - began

    def kilobytes(self):
        server, browser = self.web_server(), self.browser()
        self.join(server, browser)
        return browser.evaluate("performance.getEntries().reduce("
                                "(sum, entry) => sum + (entry.transferSize ?? 0), 0)") / 1000

    def longest_stall_ms(self):
        server, browser = self.server("--bind", "0.0.0.0"), self.browser()
        browser.resize(*SCREEN)
        browser.before_each_page(STOPWATCH)
        browser.visit(server)
        browser.wait_for_screen("")
        browser.open("Play", "Match")
        time.sleep(PLAY_SECONDS)
        tasks, waits = browser.evaluate("timings")
        first = browser.evaluate("firstFrameEnded")
        return max(took - sum(wait for at, wait in waits if began <= at < began + took)
                   for began, took in tasks if began >= first)

    def seconds_to_fresh(self, link):
        server, browser = self.web_server(), self.browser()
        self.join(server, browser, f"&link={link}")
        browser.driver.execute_async_script(ARRIVALS)
        time.sleep(3)
        with browsers.losing(f"to {browsers.ADDRESS}"):
            began = 1000 * time.time()
            time.sleep(OUTAGE_SECONDS)
        ended = 1000 * time.time()
        time.sleep(5)
        lags = [(at, at - tick * TICK_MS) for at, tick in browser.evaluate("arrivals")]
        assert not any(began + 500 < at < ended - 50 for at, _ in lags), "there was no outage"
        usual = statistics.median(lag for at, lag in lags if at < began)
        fresh = [at for at, lag in lags if at > ended and lag < usual + FRESH_MS]
        return (fresh[0] - ended) / 1000 if fresh else float("inf")

    def measure(self, method, *arguments):
        try:
            return getattr(self, method)(*arguments)
        finally:
            self.doCleanups()


MEASURES = [
    ("Download, gzipped", "KB", 900, ["kilobytes"]),
    ("From /play to a steered snake", "s", 3, ["seconds_to_steer"]),
    ("Longest stall after the first frame", "ms", 100, ["longest_stall_ms"]),
    ("Fresh after an outage, WebRTC", "s", 1.5, ["seconds_to_fresh", "webrtc"]),
    ("Fresh after an outage, WebSocket", "s", 1.5, ["seconds_to_fresh", "websocket"]),
]


def main(words):
    """Words choose the measures whose labels have one. The status is 1 if a goal is missed."""
    assert os.environ.get("TEST_OWN_NETWORK") == "1", "run scripts/test-web --benchmark"
    print(f"{'':38}{'median':>9}{'worst':>9}{'goal':>7}   (load {os.getloadavg()[0]:.1f})")
    missed = False
    for label, unit, goal, method in MEASURES:
        if not words or any(word.lower() in label.lower() for word in words):
            values = [Benchmark().measure(*method) for _ in range(1 if unit == "KB" else RUNS)]
            missed |= max(values) > goal
            print(f"{label:38}{statistics.median(values):9.2f}{max(values):9.2f}{goal:7} {unit}"
                  f"{'  MISSED' * (max(values) > goal)}", flush=True)
    return int(missed)


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
