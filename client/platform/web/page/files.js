// The player's small files: key, settings, progress, runs and saves. They are in localStorage,
// because only that has surely been written when a page that is closing returns. A character holds
// one byte.
import {download, notices, pickFile} from "./player.js";

const PREFIX = "ratsnake/";
const KEY_PLACE = "data/identity.key";
const KEY_PATTERN = /^[0-9a-f]{64}[\r\n]{0,2}$/i;
const PLACE_PATTERN = /^(config|data)\/[\w.-]{1,96}$/;
const EXPORT_FORMAT = 1;
const IMPORT_BYTES_MAX = 8 << 20;

/** Stands in for localStorage where that is blocked. @type {Map<string, string> | null} */
let unkept = null;
try {
    localStorage.setItem(PREFIX, "");
    localStorage.removeItem(PREFIX);
} catch {
    unkept = new Map(readAll());
    notices.push("This browser's storage is blocked or full, so nothing is kept: your name, " +
                 "settings and scores last until you close the page.");
}

export const areKept = unkept === null;

/** Storage that is only full can still be read. @returns {[string, string][]} */
function readAll() {
    try {
        return Object.entries(localStorage).filter(([key]) => key.startsWith(PREFIX))
            .map(([key, text]) => [key.slice(PREFIX.length), text]);
    } catch {
        return [];
    }
}

/** @param {string} place */
function get(place) {
    return (unkept ? unkept.get(place) : localStorage.getItem(PREFIX + place)) ?? null;
}

/** @param {string} place @param {string} text */
function set(place, text) {
    if (unkept) {
        unkept.set(place, text);
    } else {
        localStorage.setItem(PREFIX + place, text);
    }
}

/** @param {string} place */
export function has(place) {
    return get(place) !== null;
}

/** @param {string} place */
export function read(place) {
    const text = get(place);
    return text === null ? null : Uint8Array.from(text, (character) => character.charCodeAt(0));
}

/** Returns why it failed, or null. @param {string} place @param {Uint8Array} bytes */
export function write(place, bytes) {
    try {
        set(place, Array.from(bytes, (byte) => String.fromCharCode(byte)).join(""));
        return null;
    } catch {
        return "the browser's storage is full";
    }
}

/** @param {string} place */
export function remove(place) {
    if (unkept) {
        unkept.delete(place);
    } else {
        localStorage.removeItem(PREFIX + place);
    }
}

export function exportPlayer() {
    const files = [...unkept ?? readAll()].map(([place, text]) => [place, btoa(text)]);
    const text = JSON.stringify({ratsnake_player: EXPORT_FORMAT, files: Object.fromEntries(files)});
    download("ratsnake-player.json", new Blob([text], {type: "application/json"}));
    notices.push("Keep that file to yourself: whoever has it can play as you.");
}

/**
 * All the files that there would be with an export, or with the identity.key of the desktop's
 * game, which leaves the progress here as it is. Returns null for anything else.
 * @param {string} text
 * @returns {Map<string, string> | null}
 */
function parsePlayer(text) {
    if (KEY_PATTERN.test(text.trim())) {
        return new Map([...readAll(), [KEY_PLACE, `${text.trim()}\n`]]);
    }
    try {
        const player = JSON.parse(text);
        const files = new Map(Object.entries(player.files).map(([at, code]) => [at, atob(code)]));
        const isGood = player.ratsnake_player === EXPORT_FORMAT &&
            KEY_PATTERN.test(files.get(KEY_PLACE) ?? "") &&
            [...files.keys()].every((place) => PLACE_PATTERN.test(place));
        return isGood ? files : null;
    } catch {
        return null;
    }
}

/** @param {Iterable<[string, string]>} files */
function keepOnly(files) {
    readAll().forEach(([place]) => remove(place));
    for (const [place, text] of files) {
        set(place, text);
    }
}

/** Writes all of them or none. @param {Map<string, string>} files */
function replaceFiles(files) {
    const before = readAll();
    try {
        keepOnly(files);
    } catch {
        keepOnly(before);
        return false;
    }
    // What the game saves as it leaves belongs to the player who has been replaced.
    unkept = new Map(before);
    return true;
}

/** @param {File} file */
async function importFrom(file) {
    const text = file.size <= IMPORT_BYTES_MAX ? await file.text().catch(() => "") : "";
    const files = parsePlayer(text);
    if (!files) {
        notices.push(`${file.name} is neither a player that was exported nor an identity.key.`);
    } else if (confirm("Become the player in that file? Who you are now in this browser is lost, " +
                       "unless you have exported it.")) {
        if (replaceFiles(files)) {
            location.replace("./");
        } else {
            notices.push("Nothing was imported: the browser's storage is full.");
        }
    }
}

export function importPlayer() {
    if (areKept) {
        pickFile(importFrom);
    } else {
        notices.push("Nothing can be imported while this browser's storage is blocked or full.");
    }
}
