// Connections to the server that served the page, or to a member of the hub that did. WebRTC is
// better, since a lost packet holds up no other, so it gets a head start. Then WebSocket, which a
// hub relays, is tried beside it, and the first to open is used.
import {notices, openPage} from "./player.js";
import {openWebrtc} from "./webrtc.js";

/**
 * @typedef {{opened(): void, received(channel: number, packet: Uint8Array): void,
 *            lost(why: string): void}} Hooks
 * @typedef {{send(channel: number, packet: Uint8Array<ArrayBuffer>): void, close(): void}} Carrier
 * @typedef {{kind: number, bytes: Uint8Array}} LinkEvent
 */

// BrowserLinkEvent of browser.h, and Channel of proto/wire.h.
const [CONTROL, STATE, OPENED_WEBRTC, OPENED_WEBSOCKET, LOST] = [1, 2, 3, 4, 5];
const CHANNEL_STATE = 1;

// WebRTC takes about six round trips to open, from when the page has set it up, which is slow
// between slow frames. The game gives an attempt to resume 2.5 s in all.
const HEAD_START_ROUND_TRIPS = 8;
const HEAD_START_MS_MIN = 400;
const HEAD_START_MS_MAX = 1200;

// The server waits 10 s for the first word on a link.
const PREPARED_MS_MAX = 5000;

// A few inputs. Each repeats the ones before it, so a skipped one costs nothing.
const BACKLOG_BYTES_MAX = 256;

// Two seconds of them. More pile up only while the page is frozen, and then the oldest go.
const WAITING_SNAPSHOTS_MAX = 60;

const settings = {webrtc: true, websocket: true, onEvent() {}};

/**
 * @param {string | null} only The one kind of link to allow, if any.
 * @param {() => void} onEvent Is called when next() has something new.
 */
export function configure(only, onEvent) {
    settings.onEvent = onEvent;
    if (only === "webrtc" || only === "websocket") {
        settings.webrtc = only === "webrtc";
        settings.websocket = only === "websocket";
    } else if (only !== null) {
        notices.push("The address's link= is neither webrtc nor websocket, so either is used.");
    }
}

/** @param {string} route @param {Hooks} hooks @returns {Carrier} */
function openWebsocket(route, hooks) {
    const socket = new WebSocket(new URL(route, location.href).href.replace(/^http/, "ws"));
    socket.binaryType = "arraybuffer";
    socket.onopen = () => hooks.opened();
    socket.onclose = (event) => hooks.lost(event.reason);
    socket.onmessage = ({data}) => {
        if (data instanceof ArrayBuffer && data.byteLength > 0) {
            const message = new Uint8Array(data);
            hooks.received(message[0], message.subarray(1));
        }
    };
    return {
        send(channel, packet) {
            const isClogged = channel === CHANNEL_STATE && socket.bufferedAmount > BACKLOG_BYTES_MAX;
            if (socket.readyState === WebSocket.OPEN && !isClogged) {
                socket.send(Uint8Array.of(channel, ...packet));
            }
        },
        close: () => socket.close(),
    };
}

/** What the query of /play would be for the match that is being joined. @type {string | undefined} */
let destination;

/**
 * @param {{member: string, room: string, party: string, opensParty: boolean, spectate: boolean,
 *          plan: string}} match
 */
export function noteDestination({member, room, party, opensParty, spectate, plan}) {
    const query = new URLSearchParams(location.search);
    query.set("member", member);
    query.set("plan", plan);
    query.set("room", room);
    query.set("party", party || (opensParty ? "new" : ""));
    query.set("reopen", opensParty ? "1" : "0");
    query.set("spectate", spectate ? "1" : "0");
    destination = query.toString();
}

/** @param {string} url */
export function goToHub(url) {
    const given = [...new URLSearchParams(destination)].filter(([, value]) => value !== "");
    openPage(`${url}play?${new URLSearchParams(given)}`);
}

/** Where the page was going when it reloaded itself, if it did. It counts only once. */
export function takeDestination() {
    const {destination: query, ...rest} = history.state ?? {};
    history.replaceState(rest, "");
    return /** @type {string | undefined} */ (query);
}

/** Fetches the page again, but only once for each build, in case a cache keeps the old one. */
function reloadFor(/** @type {string} */ build) {
    const isFirstTry = history.state?.reloadedFor !== build;
    if (isFirstTry) {
        history.replaceState({...history.state, reloadedFor: build, destination}, "");
        location.reload();
    }
    return isFirstTry;
}

/** One try at reaching the server, and the connection that comes of it. */
class Attempt {
    /** @type {LinkEvent[]} */
    events = [];

    /** Those that are opening, or the one that has opened. @type {Map<number, Carrier>} */
    carriers = new Map();

    /** @type {Carrier | undefined} */
    chosen;

    mayTryWebsocket = settings.websocket;
    ending = new AbortController();

    /** @param {string} member HOST:PORT, or empty for the page's own server. */
    constructor(member) {
        this.query = member && `?server=${member}`;
    }

    async begin() {
        const began = performance.now();
        let server;
        try {
            const reply = await fetch(`connect${this.query}`,
                {cache: "no-store", signal: this.ending.signal});
            if (!reply.ok) {
                this.lose(`The server cannot take a player now: it answered ${reply.status}.`);
                return;
            }
            server = await reply.json();
        } catch {
            this.lose("");
            return;
        }
        if (server.build !== document.documentElement.dataset.build) {
            if (!reloadFor(server.build)) {
                this.lose("The server has a newer page than this one, which a cache must have kept.");
            }
        } else if (settings.webrtc && server.webrtc && window.RTCPeerConnection) {
            this.race(server.webrtc, performance.now() - began);
        } else {
            this.fallBack(`This ${server.webrtc ? "browser" : "server"} does not offer WebRTC.`);
        }
    }

    /** @param {import("./webrtc.js").WebrtcOffer} offer @param {number} roundTripMs */
    race(offer, roundTripMs) {
        const headStartMs = Math.max(HEAD_START_ROUND_TRIPS * roundTripMs, HEAD_START_MS_MIN);
        const dialled = () => setTimeout(() => this.tryWebsocket(), headStartMs);
        this.start(OPENED_WEBRTC, (hooks) => openWebrtc(offer, {...hooks, dialled}));
        setTimeout(() => this.tryWebsocket(), HEAD_START_MS_MAX);
    }

    tryWebsocket() {
        if (this.mayTryWebsocket) {
            this.mayTryWebsocket = false;
            this.start(OPENED_WEBSOCKET, (hooks) => openWebsocket(`ws${this.query}`, hooks));
        }
    }

    /** @param {string} why */
    fallBack(why) {
        this.tryWebsocket();
        if (this.carriers.size === 0) {
            this.lose(why);
        }
    }

    /** @param {number} kind @param {(hooks: Hooks) => Carrier} open */
    start(kind, open) {
        if (this.ending.signal.aborted) {
            return;
        }
        /** @type {Hooks} */
        const hooks = {
            opened: () => this.carriers.has(kind) && this.choose(kind),
            received: (channel, packet) => this.carriers.has(kind) && this.receive(channel, packet),
            lost: (why) => this.drop(kind) && this.fallBack(why),
        };
        try {
            this.carriers.set(kind, open(hooks));
        } catch (refusal) {
            this.fallBack(`The browser refused to connect: ${refusal}`);
        }
    }

    /** False if it was gone already. @param {number} kind */
    drop(kind) {
        const carrier = this.carriers.get(kind);
        this.carriers.delete(kind);
        carrier?.close();
        return carrier !== undefined;
    }

    /** @param {number} kind */
    choose(kind) {
        this.chosen = this.carriers.get(kind);
        this.mayTryWebsocket = false;
        this.drop(kind === OPENED_WEBRTC ? OPENED_WEBSOCKET : OPENED_WEBRTC);
        this.report(kind, new Uint8Array());
    }

    /** @param {number} channel @param {Uint8Array} packet */
    receive(channel, packet) {
        const snapshots = this.events.filter((event) => event.kind === STATE);
        if (snapshots.length >= WAITING_SNAPSHOTS_MAX) {
            this.events.splice(this.events.indexOf(snapshots[0]), 1);
        }
        this.report(channel === CHANNEL_STATE ? STATE : CONTROL, packet);
    }

    /** @param {string} why */
    lose(why) {
        this.report(LOST, new TextEncoder().encode(why));
    }

    /** @param {number} kind @param {Uint8Array} bytes */
    report(kind, bytes) {
        this.events.push({kind, bytes});
        settings.onEvent();
    }

    end() {
        this.ending.abort();
        this.drop(OPENED_WEBRTC);
        this.drop(OPENED_WEBSOCKET);
    }
}

/** @type {Map<number, Attempt>} */
const attempts = new Map();
let lastNumber = 0;

/** @type {Attempt | undefined} */
let prepared;

/** @param {string} member */
function beginAttempt(member) {
    const attempt = new Attempt(member);
    attempt.begin();
    return attempt;
}

/** Begins the attempt that the game will ask for once it has loaded. */
export function prepare() {
    prepared = beginAttempt("");
    setTimeout(() => {
        prepared?.end();
        prepared = undefined;
    }, PREPARED_MS_MAX);
}

/** @param {string} member */
export function open(member) {
    attempts.set(++lastNumber, prepared ?? beginAttempt(member));
    prepared = undefined;
    return lastNumber;
}

/** @param {number} number @param {number} channel @param {Uint8Array<ArrayBuffer>} packet */
export function send(number, channel, packet) {
    attempts.get(number)?.chosen?.send(channel, packet);
}

/** @param {number} number */
export function next(number) {
    return attempts.get(number)?.events.shift();
}

/** @param {number} number */
export function close(number) {
    attempts.get(number)?.end();
    attempts.delete(number);
}
