// Calls to the page's own site. The game writes and reads what they hold.

/** @typedef {{status: number, retryAfterSeconds: number, body: string}} Reply */

/** @type {Reply} */
const NO_ANSWER = {status: 0, retryAfterSeconds: 0, body: ""};

/** @type {Map<number, {ending: AbortController, reply?: Reply}>} */
const calls = new Map();
let lastNumber = 0;
let onReply = () => {};

/** @param {() => void} listener Is called when take() has something new. */
export function configure(listener) {
    onReply = listener;
}

/**
 * @param {string} route
 * @param {string | null} json
 * @param {AbortSignal} signal
 * @returns {Promise<Reply>}
 */
async function ask(route, json, signal) {
    const post = {method: "POST", body: json, headers: {"Content-Type": "application/json"}};
    const reply = await fetch(route, {cache: "no-store", signal, ...(json === null ? {} : post)});
    const retryAfterSeconds = Math.max(Number(reply.headers.get("Retry-After")) || 0, 0);
    return {status: reply.status, retryAfterSeconds, body: await reply.text()};
}

/**
 * @param {string} route
 * @param {string | null} json To POST, or null for a GET.
 * @param {number} timeoutMs
 * @param {number} replyMax
 */
export function start(route, json, timeoutMs, replyMax) {
    /** @type {{ending: AbortController, reply?: Reply}} */
    const call = {ending: new AbortController()};
    const timer = setTimeout(() => call.ending.abort(), timeoutMs);
    ask(route, json, call.ending.signal).catch(() => NO_ANSWER).then((reply) => {
        clearTimeout(timer);
        call.reply = reply.body.length <= replyMax ? reply : NO_ANSWER;
        onReply();
    });
    calls.set(++lastNumber, call);
    return lastNumber;
}

/** @param {number} number */
export function take(number) {
    return calls.get(number)?.reply;
}

/** @param {number} number */
export function end(number) {
    calls.get(number)?.ending.abort();
    calls.delete(number);
}
