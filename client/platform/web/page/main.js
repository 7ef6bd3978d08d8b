// Loads the game, and runs its frames for as long as the page lasts.
import * as field from "./field.js";
import * as files from "./files.js";
import * as link from "./link.js";
import * as player from "./player.js";
import * as replays from "./replays.js";
import * as text from "./text.js";

const HIDDEN_FRAME_MS = 25;
const HIDDEN_TIMER_MS = 250;

const canvas = /** @type {HTMLCanvasElement} */ (document.getElementById("canvas"));
const cover = /** @type {HTMLElement} */ (document.getElementById("cover"));
const progress = /** @type {HTMLProgressElement} */ (document.getElementById("progress"));
const problem = /** @type {HTMLElement} */ (document.getElementById("problem"));
const query = new URLSearchParams(location.search);

/** Null before the start and after the end. @type {import("./ratsnake.js").Game | null} */
let game = null;
let lastComplaint = "";
let lastFrameMs = 0;

/** @param {string} sentence */
function stop(sentence) {
    game = null;
    problem.textContent = sentence;
    progress.hidden = true;
    cover.hidden = false;
}

function whatIsMissing() {
    if (typeof WebAssembly !== "object") {
        return "WebAssembly";
    }
    const trial = document.createElement("canvas").getContext("webgl");
    trial?.getExtension("WEBGL_lose_context")?.loseContext();
    return trial ? null : "WebGL";
}

/** Counts towards the loading bar. @param {string} name */
async function fetchFile(name) {
    const reply = await fetch(new URL(name, import.meta.url));
    if (!reply.ok || !reply.body) {
        throw new Error(`the server answered ${reply.status} for ${name}`);
    }
    progress.max += Number(reply.headers.get("X-Unpacked-Length"));
    const reader = reply.body.getReader();
    const parts = [];
    for (let part = await reader.read(); !part.done; part = await reader.read()) {
        parts.push(part.value);
        progress.value += part.value.length;
    }
    return new Blob(parts).arrayBuffer();
}

async function load() {
    const [{default: createGame}, wasmBinary] = await Promise.all([
        import("./ratsnake.js"),
        fetchFile("ratsnake.wasm"),
        Promise.all([fetchFile("Quicksand-Medium.ttf"), fetchFile("Quicksand-Bold.ttf")])
            .then(([medium, bold]) => text.addFonts(medium, bold)),
    ]);
    const server = {
        name: document.documentElement.dataset.name,
        host: location.hostname,
        link: new URL(".", location.href).href,
        port: Number(location.port) || (location.protocol === "https:" ? 443 : 80),
    };
    const goesStraightIn = location.pathname.endsWith("/play");
    return createGame({
        canvas,
        wasmBinary,
        page: {field, files, goesStraightIn, link, player, query, replays, server, text},
        printErr(line) {
            lastComplaint = line;
            console.warn(line);
        },
    });
}

function runFrame() {
    lastFrameMs = performance.now();
    try {
        game?._web_frame();
    } catch (error) {
        stop(`Ratsnake has stopped (${error}). Reload the page to play again.`);
        throw error;
    }
}

function animate() {
    runFrame();
    field.endFrame();
    if (game) {
        requestAnimationFrame(animate);
    }
}

// A hidden page gets no animation frames, and a timer only once a second. But it is still told of
// every packet, and a frame for each keeps the player's seat.
function runFrameIfHidden() {
    if (document.hidden && performance.now() - lastFrameMs > HIDDEN_FRAME_MS) {
        runFrame();
    }
}

function leave() {
    game?._web_leave();
    game = null;
}

function followThePage() {
    setInterval(runFrameIfHidden, HIDDEN_TIMER_MS);
    document.addEventListener("visibilitychange", () => {
        if (document.hidden) {
            runFrame();
            game?._web_save();
        }
    });
    addEventListener("pagehide", leave);
    addEventListener("pageshow", (event) => event.persisted && location.reload());

    // A phone may take the graphics away from a page in the background, with every texture.
    canvas.addEventListener("webglcontextlost", () => {
        leave();
        requestAnimationFrame(() => location.reload());
    });
}

function shareTheInput() {
    // SDL cancels every key that it sees, so it is not shown the browser's own.
    addEventListener("keydown", (event) => {
        const isModifier = ["Control", "Alt", "Meta"].includes(event.key);
        const isShortcut = !isModifier && (event.ctrlKey || event.altKey || event.metaKey);
        if (isShortcut || ["F5", "F11", "F12"].includes(event.key)) {
            event.stopImmediatePropagation();
        }
    }, {capture: true});
    canvas.addEventListener("contextmenu", (event) => event.preventDefault());
    addEventListener("dragover", (event) => event.preventDefault());
    addEventListener("drop", (event) => {
        const file = event.dataTransfer?.files[0];
        if (file) {
            event.preventDefault();
            replays.watch(file);
        }
    });
}

async function start() {
    const missing = whatIsMissing();
    if (missing) {
        stop(`Ratsnake needs ${missing}, which this browser lacks or has turned off.`);
        return;
    }
    link.configure(query.get("link"), () => queueMicrotask(runFrameIfHidden));
    shareTheInput();
    const loaded = await load();
    if (!loaded._web_start()) {
        throw new Error(lastComplaint);
    }
    game = loaded;
    followThePage();
    if (document.hidden) {
        // SDL hears only of changes.
        document.dispatchEvent(new Event("visibilitychange"));
    }
    cover.hidden = true;
    animate();
    replays.load().catch(() => player.notices.push("Your earlier replays cannot be read."));
}

start().catch((error) => {
    stop(`Ratsnake could not start: ${error.message}. Reload the page to try again.`);
    throw error;
});
