// The browser's Back button and edge swipe. Away from the title screen the page stands on an extra
// entry of the history, with the same address, so that Back goes to the game and not away from it.

/** The page is itself moving through the history, which takes a while. */
let isMoving = false;
let hasEntryAhead = false;

function isOnExtraEntry() {
    return history.state?.isExtra === true;
}

/** @param {() => void} goBack Is called when the player steps off the extra entry. */
export function listen(goBack) {
    addEventListener("popstate", () => {
        hasEntryAhead = !isOnExtraEntry();
        if (hasEntryAhead && !isMoving) {
            goBack();
        }
        isMoving = false;
    });
}

/** @param {boolean} gameCanGoBack */
export function follow(gameCanGoBack) {
    if (isMoving || gameCanGoBack === isOnExtraEntry()) {
        return;
    }
    // The entry is used again, since a browser skips one that was added without a tap or a key.
    if (gameCanGoBack && !hasEntryAhead) {
        history.pushState({...history.state, isExtra: true}, "");
    } else {
        isMoving = true;
        history.go(gameCanGoBack ? 1 : -1);
    }
}
