// Pings a member of the page's hub, by the check with which a WebRTC connection would begin.
import {timeCheck} from "./webrtc.js";

// BROWSER_PING_PENDING and BROWSER_PING_NONE of browser.h.
const [PENDING, NONE] = [-1, -2];

const AT_ONCE = 3;
const PATIENCE_MS = 3000;

// Chromium allows a page 500 connections, counting closed ones that it has not yet collected, and
// the game needs its own.
const PINGS_MAX = 200;

/** @type {Map<number, number>} */
const results = new Map();
let lastNumber = 0;
let underWay = 0;

/** @param {string} member */
async function measure(member) {
    const signal = AbortSignal.timeout(PATIENCE_MS);
    const reply = await fetch(`connect?server=${member}`, {cache: "no-store", signal});
    return timeCheck((await reply.json()).webrtc, signal);
}

/** @param {string} member HOST:PORT */
export function start(member) {
    if (underWay === AT_ONCE) {
        return 0;
    }
    const number = ++lastNumber;
    if (number <= PINGS_MAX) {
        underWay++;
        results.set(number, PENDING);
        measure(member).catch(() => undefined).then((ms) => {
            underWay--;
            results.set(number, ms === undefined ? NONE : Math.round(ms));
        });
    }
    return number;
}

/** @param {number} number */
export function take(number) {
    return results.get(number) ?? NONE;
}
