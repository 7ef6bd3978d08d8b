// Replays, which are too large for localStorage. The game reads them without waiting, so they are
// all in memory, and IndexedDB has a copy of the player's own: a record for each chunk.
import {areKept} from "./files.js";
import {download as downloadFile, notices, pickFile} from "./player.js";

/**
 * @typedef {object} Replay
 * @property {string} place
 * @property {number} time Of its last change, in seconds since 1970.
 * @property {number} size
 * @property {Uint8Array<ArrayBuffer>} bytes With room to grow.
 *
 * @typedef {{place: string, offset: number, time: number, bytes: Uint8Array}} Chunk
 */

const STORE = "chunks";
const CHUNKS_AT_ONCE = 200;
const GIVEN_MEGABYTES_MAX = 256;

/** The player's own. @type {Map<string, Replay>} */
const own = new Map();

/** The last two that were dropped or picked: one may be playing. @type {Map<string, Replay>} */
const given = new Map();

/** Places that wait for the game to open them. @type {string[]} */
export const toWatch = [];

let hasComplained = !areKept;

function complain() {
    if (!hasComplained) {
        notices.push("This browser does not keep replays. Download those that you want.");
    }
    hasComplained = true;
}

/** @template T @param {IDBRequest<T>} request @returns {Promise<T>} */
function answerTo(request) {
    return new Promise((resolve, reject) => {
        request.onsuccess = () => resolve(request.result);
        request.onerror = () => reject(request.error);
    });
}

async function openDatabase() {
    const request = indexedDB.open("ratsnake", 1);
    request.onupgradeneeded = () =>
        request.result.createObjectStore(STORE, {keyPath: ["place", "offset"]});
    return answerTo(request);
}

const database = openDatabase().catch(() => null);

/** @param {(store: IDBObjectStore) => void} change */
function changeStore(change) {
    database.then((opened) => {
        const transaction = /** @type {IDBDatabase} */ (opened).transaction(STORE, "readwrite");
        transaction.onabort = complain;
        change(transaction.objectStore(STORE));
        transaction.commit();
    }).catch(complain);
}

/** A chunk that follows a gap is of no use, and is left out. @param {Chunk} chunk */
function hold({place, offset, time, bytes}) {
    const replay = own.get(place) ?? {place, time, size: 0, bytes: new Uint8Array()};
    own.set(place, replay);
    if (offset !== replay.size) {
        return;
    }
    replay.size += bytes.length;
    replay.time = time;
    if (replay.size > replay.bytes.length) {
        const larger = new Uint8Array(Math.ceil(replay.size * 1.5));
        larger.set(replay.bytes);
        replay.bytes = larger;
    }
    replay.bytes.set(bytes, offset);
}

/** Reads those of earlier visits, a few chunks at a time so that no frame is late. */
export async function load() {
    const opened = await database;
    let range = null;
    while (opened) {
        const store = opened.transaction(STORE).objectStore(STORE);
        /** @type {Chunk[]} */
        const chunks = await answerTo(store.getAll(range, CHUNKS_AT_ONCE));
        const last = chunks.at(-1);
        if (!last) {
            return;
        }
        chunks.forEach(hold);
        range = IDBKeyRange.lowerBound([last.place, last.offset], true);
    }
}

/** Removes the oldest of the others. @param {string} keep @param {number} limit */
function makeRoom(keep, limit) {
    const oldestFirst = [...own.values()].sort((a, b) => a.time - b.time);
    let total = oldestFirst.reduce((sum, replay) => sum + replay.size, 0);
    for (const {place, size} of oldestFirst) {
        if (total > limit && place !== keep) {
            total -= size;
            own.delete(place);
            changeStore((store) => store.delete(IDBKeyRange.bound([place, 0], [place, Infinity])));
        }
    }
}

/** @param {string} place @param {Uint8Array} bytes @param {number} limit For all together. */
export function append(place, bytes, limit) {
    const chunk = {place, offset: own.get(place)?.size ?? 0, time: Date.now() / 1000, bytes};
    if (chunk.offset + bytes.length > limit) {
        return false;
    }
    hold(chunk);
    makeRoom(place, limit);
    changeStore((store) => store.put(chunk));
    return true;
}

/** @param {string} place */
function contents(place) {
    const replay = own.get(place) ?? given.get(place);
    return replay?.bytes.subarray(0, replay.size);
}

/** @param {string} place */
export function has(place) {
    return contents(place) !== undefined;
}

/** @param {string} place @param {number} offset @param {Uint8Array} into */
export function read(place, offset, into) {
    const part = contents(place)?.subarray(offset, offset + into.length) ?? [];
    into.set(part);
    return part.length;
}

/** @param {number} index */
export function at(index) {
    return [...own.values()][index];
}

/** @param {string} place */
export function download(place) {
    const bytes = contents(place);
    if (bytes) {
        downloadFile(place.slice(place.lastIndexOf("/") + 1), new Blob([bytes]));
    }
}

/** @param {File} file */
export async function watch(file) {
    if (file.size > GIVEN_MEGABYTES_MAX << 20) {
        notices.push(`${file.name} is too large: a browser plays up to ${GIVEN_MEGABYTES_MAX} MB.`);
        return;
    }
    const buffer = await file.arrayBuffer().catch(() => null);
    if (!buffer) {
        notices.push(`${file.name} cannot be read.`);
        return;
    }
    const place = given.has(file.name) ? `${file.name} (again)` : file.name;
    const [older] = given.keys();
    if (given.size > 1) {
        given.delete(older);
    }
    given.set(place, {place, time: 0, size: buffer.byteLength, bytes: new Uint8Array(buffer)});
    toWatch.push(place);
}

export function pick() {
    pickFile(watch);
}
