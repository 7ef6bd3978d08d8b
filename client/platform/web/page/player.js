// What the game needs of the browser around it: files in and out, the clipboard, and full screen.

/** Sentences that wait for the game to show them. @type {string[]} */
export const notices = [];

const DOWNLOAD_PATIENCE_MS = 60000;

/** @param {string} name @param {Blob} contents */
export function download(name, contents) {
    const anchor = document.createElement("a");
    anchor.download = name;
    anchor.href = URL.createObjectURL(contents);
    anchor.click();
    setTimeout(() => URL.revokeObjectURL(anchor.href), DOWNLOAD_PATIENCE_MS);
}

/** @param {(file: File) => void} take Is not called if the player cancels. */
export function pickFile(take) {
    const input = document.createElement("input");
    input.type = "file";
    input.onchange = () => input.files?.[0] && take(input.files[0]);
    input.click();
}

/** A page on plain http has no navigator.clipboard. @param {string} text */
export function copyText(text) {
    /** @param {ClipboardEvent} event */
    const fill = (event) => {
        event.clipboardData?.setData("text/plain", text);
        event.preventDefault();
    };
    document.addEventListener("copy", fill);
    const isCopied = document.execCommand("copy");
    document.removeEventListener("copy", fill);
    return isCopied;
}

let isAsking = false;

export function isFullScreen() {
    return isAsking || Boolean(document.fullscreenElement);
}

/** @param {boolean} full */
export async function setFullScreen(full) {
    isAsking = full;
    try {
        await (full ? document.documentElement.requestFullscreen() : document.exitFullscreen());
    } catch {
        // The game sees the refusal, and turns its setting off again.
    }
    isAsking = false;
}
