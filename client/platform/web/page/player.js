// What the game needs of the browser around it: notices, files in and out, and the clipboard.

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

// Kept for good, since a browser may collect one that is in use but not in the document.
const picker = Object.assign(document.createElement("input"), {type: "file"});

/** @param {(file: File) => void} take Is not called if the player cancels. */
export function pickFile(take) {
    picker.value = "";
    picker.onchange = () => picker.files?.[0] && take(picker.files[0]);
    picker.click();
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

/** Leaves for another page. @param {string} url */
export function openPage(url) {
    if (/^https?:\/\//.test(url)) {
        location.assign(url);
    }
}
