// The screen that the page is on: what covers its edges, and whether the page fills it.
import {notices} from "./player.js";

const canvas = /** @type {HTMLElement} */ (document.getElementById("canvas"));
const safe = /** @type {HTMLElement} */ (document.getElementById("safe"));
const coarsePointer = matchMedia("(pointer: coarse)");

export function prefersTouch() {
    return coarsePointer.matches;
}

/** Top, right, bottom and left, in CSS pixels. */
export function insets() {
    const page = canvas.getBoundingClientRect();
    const clear = safe.getBoundingClientRect();

    // Some browsers shrink the page for a keyboard. Others cover it, and shrink only this view.
    const view = visualViewport?.scale === 1 ? visualViewport : {offsetTop: 0, height: Infinity};
    const top = Math.max(clear.top, page.top + view.offsetTop);
    const bottom = Math.min(clear.bottom, page.top + view.offsetTop + view.height);
    return [top - page.top, page.right - clear.right, page.bottom - bottom, clear.left - page.left]
        .map((inset) => Math.max(inset, 0));
}

let isAsking = false;

export function isFullScreen() {
    return isAsking || Boolean(document.fullscreenElement);
}

/** The whole page and not the canvas, or the text field would be left behind. */
export async function setFullScreen(/** @type {boolean} */ full) {
    if (full && !document.fullscreenEnabled) {
        notices.push("This browser has no full screen. Add the page to your home screen instead.");
        return;
    }
    isAsking = full;
    try {
        await (full ? document.documentElement.requestFullscreen() : document.exitFullscreen());
    } catch {
        // The game sees the refusal, and turns its setting off again.
    }
    isAsking = false;
}
