#!/usr/bin/env node
// A Ratsnake bot that chases slow mice, and steers clear of walls, rocks and rivals.
/** @typedef {{x: number, y: number, radius?: number}} Spot */
/** @typedef {{you: Spot & {angle: number}, snakes: {body: Spot[]}[], obstacles: Spot[],
 *             mice: (Spot & {run_speed: number})[]}} View */
const {abs, atan2, cos, hypot, sin, PI} = Math;
let arena = {width: 0, height: 0, wraps: false};

/** @param {View} view */
function steer({you, snakes, obstacles, mice}) {
    const hazards = [...obstacles, ...snakes.slice(1).flatMap((rival) => rival.body)];
    const isClear = (/** @type {number} */ way, /** @type {number} */ distance) => {
        const x = you.x + distance * cos(way), y = you.y + distance * sin(way);
        const inside = abs(x) < arena.width / 2 - 30 && abs(y) < arena.height / 2 - 30;
        return (inside || arena.wraps) &&
            hazards.every((it) => hypot(it.x - x, it.y - y) > (it.radius ?? 10) + 20);
    };
    const [prey = {x: 0, y: 0}] = mice
        .map((it) => ({...it, cost: hypot(it.x - you.x, it.y - you.y) + 4 * it.run_speed}))
        .sort((a, b) => a.cost - b.cost);
    const wanted = atan2(prey.y - you.y, prey.x - you.x);
    // Of the ways that the head can soon take: the clearest, and then the nearest to the prey.
    const [best] = Array.from({length: 19}, (_, i) => (you.angle - 90 + 10 * i) * PI / 180)
        .map((way) => ({way, clear: [40, 70, 100].filter((far) => isClear(way, far)).length}))
        .sort((a, b) => b.clear - a.clear || cos(b.way - wanted) - cos(a.way - wanted));
    return best.way * 180 / PI;
}

require("node:readline").createInterface({input: process.stdin}).on("line", (line) => {
    const message = JSON.parse(line);
    if (message.type === "start") arena = message.arena;
    if (message.type === "view") console.log(JSON.stringify({target: steer(message)}));
});
