// A real text field, laid over the one of the game's that has the focus. It brings what a canvas
// cannot: the on-screen keyboard, input methods, selection and the clipboard.

const input = /** @type {HTMLInputElement} */ (document.getElementById("field"));
const KEYS_OF_THE_GAME = ["Enter", "Escape", "Tab", "ArrowUp", "ArrowDown", "F3"];

let isWanted = false;
let isComposing = false;
let lastGiven = "";

/** At either end of the text, left and right go on to the next widget. @param {string} key */
function leavesText(key) {
    return (key === "ArrowLeft" && input.selectionEnd === 0) ||
        (key === "ArrowRight" && input.selectionStart === input.value.length);
}

// The game listens on the window, and would both act on these keys and cancel them.
input.addEventListener("keypress", (event) => event.stopPropagation());
input.addEventListener("keydown", (event) => {
    if (event.isComposing || !(KEYS_OF_THE_GAME.includes(event.key) || leavesText(event.key))) {
        event.stopPropagation();
    } else if (event.key === "Enter" && event.code === "") {
        // An on-screen keyboard names no physical key, and the game goes by those.
        for (const type of ["keydown", "keyup"]) {
            dispatchEvent(new KeyboardEvent(type, {key: "Enter", code: "Enter", keyCode: 13}));
        }
    }
});
input.addEventListener("wheel", (event) => {
    event.preventDefault();
    document.getElementById("canvas")?.dispatchEvent(new WheelEvent("wheel", event));
}, {passive: false});
input.addEventListener("compositionstart", () => isComposing = true);
input.addEventListener("compositionend", () => isComposing = false);

/**
 * Shows the field for this frame, and returns its text.
 * @param {{name: string, placeholder: string, text: string, secret: boolean, box: number[]}} field
 */
export function edit({name, placeholder, text, secret, box}) {
    const isNew = input.hidden || input.name !== name;
    if (isNew) {
        Object.assign(input, {name, placeholder, type: secret ? "password" : "text", hidden: false});
        input.setAttribute("aria-label", name);
    }
    // The game has changed the text, as when there was too much of it.
    if (isNew || (text !== lastGiven && !isComposing)) {
        input.value = text;
    }
    const [left, top, width, height, letters, above, below] = box.map((share) => 100 * share);
    Object.assign(input.style, {
        left: `${left}%`,
        top: `${top}%`,
        width: `${width}%`,
        height: `${height}%`,
        fontSize: `${letters * document.documentElement.clientHeight / 100}px`,
        clipPath: `inset(${above}% 0 ${below}%)`,
    });
    // Only once, so that the player can put the keyboard away.
    if (isNew) {
        input.focus({preventScroll: true});
    }
    isWanted = true;
    lastGiven = input.value;
    return lastGiven;
}

export function endFrame() {
    if (!isWanted && !input.hidden) {
        input.blur();
        input.hidden = true;
        input.value = "";
    }
    isWanted = false;
}
