// The browser's half of the WebRTC link. The server is ICE-lite and keeps nothing for an offer, so
// the page writes the server's SDP answer itself. No STUN or TURN server is asked.

/**
 * @typedef {object} WebrtcOffer What the server says of itself.
 * @property {string[]} addresses Numeric IPv4 or IPv6 addresses, the best first.
 * @property {number} port
 * @property {string} ufrag
 * @property {string} password
 * @property {string} fingerprint SHA-256, in upper-case hex with colons.
 */

/**
 * @typedef {object} WebrtcHooks None is called before openWebrtc returns, or after a close or loss.
 * @property {() => void} dialled The page has done its part for an address. It may come late.
 * @property {() => void} opened
 * @property {(channel: number, packet: Uint8Array) => void} received
 * @property {(why: string) => void} lost
 */

/**
 * @typedef {object} WebrtcLink
 * @property {(channel: number, packet: Uint8Array) => void} send Copies the packet.
 * @property {() => void} close
 */

/** @typedef {{connection: RTCPeerConnection, channels: RTCDataChannel[]}} Attempt */

const CONTROL = 0;
const STATE = 1;
const ADDRESSES_MAX = 8;
const NEXT_ADDRESS_MS = 150;
const OPENING_MAX_MS = 6000;
const CLOSING_MS = 500;
const STATS_PAUSE_MS = 100;

// A few inputs. The browser lowers bufferedAmount only between tasks, so 0 would be too strict.
const STATE_BACKLOG_BYTES = 192;
const CONTROL_BACKLOG_BYTES = 512 * 1024;

/**
 * @param {unknown} value
 * @param {RegExp} pattern
 */
function matches(value, pattern) {
    return typeof value === "string" && pattern.test(value);
}

/** @param {unknown} address */
function isAddress(address) {
    return matches(address, /^(\d{1,3}\.){3}\d{1,3}$/) ||
        matches(address, /^(?=.*:.*:)[0-9a-f:.]{2,45}$/i);
}

/**
 * Nothing that passes can add a line or a word to the SDP.
 * @param {WebrtcOffer} offer
 */
function isUsable(offer) {
    return Array.isArray(offer?.addresses) && offer.addresses.length > 0 &&
        offer.addresses.every(isAddress) &&
        Number.isInteger(offer.port) && offer.port > 0 && offer.port < 65536 &&
        matches(offer.ufrag, /^[A-Za-z0-9+/]{4,256}$/) &&
        matches(offer.password, /^[A-Za-z0-9+/]{22,256}$/) &&
        matches(offer.fingerprint, /^([0-9A-F]{2}:){31}[0-9A-F]{2}$/);
}

/**
 * @param {WebrtcOffer} offer
 * @param {string} address
 * @param {string} mid The browser's name for the section that this answers.
 * @param {"passive" | "active"} setup Whether the server waits for the browser to begin DTLS.
 */
function writeAnswer(offer, address, mid, setup) {
    return [
        "v=0",
        "o=- 1 1 IN IP4 0.0.0.0",
        "s=-",
        "t=0 0",
        "a=ice-lite",
        `a=group:BUNDLE ${mid}`,
        "m=application 9 UDP/DTLS/SCTP webrtc-datachannel",
        "c=IN IP4 0.0.0.0",
        `a=mid:${mid}`,
        `a=ice-ufrag:${offer.ufrag}`,
        `a=ice-pwd:${offer.password}`,
        `a=fingerprint:sha-256 ${offer.fingerprint}`,
        `a=setup:${setup}`,
        "a=sctp-port:5000",
        "a=max-message-size:768",
        `a=candidate:1 1 UDP 2130706431 ${address} ${offer.port} typ host`,
        "a=end-of-candidates",
        "",
    ].join("\r\n");
}

/** @returns {Attempt} */
function createAttempt() {
    const connection = new RTCPeerConnection({iceServers: []});
    const channels = [
        connection.createDataChannel("control", {negotiated: true, id: CONTROL}),
        connection.createDataChannel("state",
            {negotiated: true, id: STATE, ordered: false, maxRetransmits: 0}),
    ];
    for (const channel of channels) {
        channel.binaryType = "arraybuffer";
    }
    return {connection, channels};
}

/**
 * @param {RTCPeerConnection} connection
 * @param {WebrtcOffer} offer
 * @param {string} address
 * @param {"passive" | "active"} setup
 */
async function negotiate(connection, offer, address, setup = "passive") {
    const own = await connection.createOffer();
    await connection.setLocalDescription(own);
    const mid = /^a=mid:(\S+)/m.exec(own.sdp ?? "")?.[1] ?? "0";
    const sdp = writeAnswer(offer, address, mid, setup);
    await connection.setRemoteDescription({type: "answer", sdp});
}

/**
 * The milliseconds that the browser has timed for an ICE check, or undefined if none is answered.
 * It is told to wait for the server to begin DTLS, which that never does, so no link opens there.
 * @param {WebrtcOffer} offer
 * @param {AbortSignal} signal
 */
export async function timeCheck(offer, signal) {
    if (!isUsable(offer)) {
        return undefined;
    }
    const {connection} = createAttempt();
    try {
        await negotiate(connection, offer, offer.addresses[0], "active");
        while (!signal.aborted) {
            await new Promise((resolve) => setTimeout(resolve, STATS_PAUSE_MS));
            /** @type {RTCIceCandidatePairStats[]} */
            const pairs = [];
            (await connection.getStats()).forEach((entry) => pairs.push(entry));
            const seconds = pairs.find((entry) => entry.type === "candidate-pair" &&
                entry.responsesReceived)?.currentRoundTripTime;
            if (seconds !== undefined) {
                return 1000 * seconds;
            }
        }
        return undefined;
    } finally {
        connection.close();
    }
}

/**
 * Each address gets a connection of its own, and the first to open is kept. One connection with
 * several addresses would move between them, and the server knows a client by where it sends from.
 * @param {WebrtcOffer} offer
 * @param {WebrtcHooks} hooks
 * @returns {WebrtcLink}
 */
export function openWebrtc(offer, hooks) {
    /** @type {Set<Attempt>} */
    const attempts = new Set();
    /** @type {Attempt | undefined} */
    let chosen;
    /** @type {ReturnType<typeof setTimeout>[]} */
    const timers = [];
    let untried = 0;
    let over = false;

    /** @param {Attempt} [kept] */
    function endAttempts(kept) {
        timers.splice(0).forEach(clearTimeout);
        for (const attempt of attempts) {
            if (attempt !== kept) {
                attempts.delete(attempt);
                attempt.connection.close();
            }
        }
    }

    /** @param {string} why */
    function lose(why) {
        if (!over) {
            over = true;
            endAttempts();
            hooks.lost(why);
        }
    }

    /** @param {Attempt} attempt */
    function fail(attempt) {
        if (attempt === chosen) {
            lose("The connection to the server ended.");
        } else if (attempts.delete(attempt)) {
            attempt.connection.close();
            if (attempts.size === 0 && untried === 0) {
                lose("The server cannot be reached over WebRTC.");
            }
        }
    }

    /** @param {Attempt} attempt */
    function chooseIfOpen(attempt) {
        if (!over && !chosen && attempt.channels.every((channel) => channel.readyState === "open")) {
            chosen = attempt;
            endAttempts(attempt);
            hooks.opened();
        }
    }

    /** @param {Attempt} attempt */
    function listen(attempt) {
        attempt.connection.onconnectionstatechange = () => {
            if (attempt.connection.connectionState === "failed") {
                fail(attempt);
            }
        };
        attempt.channels.forEach((channel, number) => {
            channel.onopen = () => chooseIfOpen(attempt);
            channel.onclose = () => fail(attempt);
            channel.onmessage = ({data}) => {
                if (!over && attempt === chosen && data instanceof ArrayBuffer) {
                    hooks.received(number, new Uint8Array(data));
                }
            };
        });
    }

    /** @param {string} address */
    function tryAddress(address) {
        untried--;
        try {
            const attempt = createAttempt();
            attempts.add(attempt);
            listen(attempt);
            negotiate(attempt.connection, offer, address).then(hooks.dialled, () => fail(attempt));
        } catch {
            lose("This browser does not allow WebRTC.");
        }
    }

    if (isUsable(offer)) {
        for (const address of offer.addresses.slice(0, ADDRESSES_MAX)) {
            timers.push(setTimeout(() => tryAddress(address), NEXT_ADDRESS_MS * untried++));
        }
        timers.push(setTimeout(() => lose("No server answers over WebRTC."), OPENING_MAX_MS));
    } else {
        timers.push(setTimeout(() => lose("The server offers no usable WebRTC address.")));
    }

    return {
        send(number, packet) {
            const channel = chosen?.channels[number];
            if (over || channel?.readyState !== "open") {
                return;
            }
            const backlogMax = number === STATE ? STATE_BACKLOG_BYTES : CONTROL_BACKLOG_BYTES;
            if (channel.bufferedAmount <= backlogMax) {
                channel.send(new Uint8Array(packet));
            } else if (number === CONTROL) {
                timers.push(setTimeout(() => lose("The server has stopped answering.")));
            }
        },

        // Closing a connection discards what it has not sent, so a goodbye is given a moment to leave.
        close() {
            if (!over) {
                over = true;
                endAttempts(chosen);
                setTimeout(() => endAttempts(), CLOSING_MS);
            }
        },
    };
}
