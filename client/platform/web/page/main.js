// Loads the game, and runs its frames for as long as the page lasts.
import * as back from "./back.js";
import * as calls from "./calls.js";
import * as field from "./field.js";
import * as files from "./files.js";
import * as link from "./link.js";
import * as ping from "./ping.js";
import * as player from "./player.js";
import createGame from "./ratsnake.js";
import * as replays from "./replays.js";
import * as screen from "./screen.js";
import * as sound from "./sound.js";
import * as text from "./text.js";

const HIDDEN_FRAME_MS = 25;
const HIDDEN_TIMER_MS = 250;

const canvas = /** @type {HTMLCanvasElement} */ (document.getElementById("canvas"));
const cover = /** @type {HTMLElement} */ (document.getElementById("cover"));
const progress = /** @type {HTMLProgressElement} */ (document.getElementById("progress"));
const problem = /** @type {HTMLElement} */ (document.getElementById("problem"));
const destination = link.takeDestination();
const query = new URLSearchParams(destination ?? location.search);
const goesStraightIn = destination !== undefined || location.pathname.endsWith("/play");
const server = {
    name: document.documentElement.dataset.name,
    isLocked: document.documentElement.dataset.locked === "yes",
    isHub: document.documentElement.dataset.hub === "yes",
    host: location.hostname,
    link: new URL(".", location.href).href,
    port: Number(location.port) || (location.protocol === "https:" ? 443 : 80),
};

/** Null before the start and after the end. @type {import("./ratsnake.js").Game | null} */
let game = null;

/** @type {AudioContext | undefined} */
let audioContext;
let lastComplaint = "";
let lastFrameMs = 0;

/** @param {string} sentence */
function stop(sentence) {
    game = null;
    audioContext?.close();
    audioContext = undefined;
    problem.textContent = sentence;
    progress.hidden = true;
    cover.hidden = false;
}

function hasWebgl() {
    const trial = document.createElement("canvas").getContext("webgl");
    trial?.getExtension("WEBGL_lose_context")?.loseContext();
    return trial !== null;
}

/** @param {Response} reply */
async function showProgress(reply) {
    progress.max += Number(reply.headers.get("X-Unpacked-Length"));
    const reader = /** @type {ReadableStream<Uint8Array>} */ (reply.body).getReader();
    for (let part = await reader.read(); !part.done; part = await reader.read()) {
        progress.value += part.value.length;
    }
}

/** @param {string} name */
async function fetchFile(name) {
    const reply = await fetch(new URL(name, import.meta.url));
    if (!reply.ok) {
        throw new Error(`the server answered ${reply.status} for ${name}`);
    }
    // Whoever reads the reply itself hears of a failure too.
    showProgress(reply.clone()).catch(() => {});
    return reply;
}

/** @param {string} name @param {string} weight */
async function loadFont(name, weight) {
    await text.addFont(await (await fetchFile(name)).arrayBuffer(), weight);
}

/** @param {WebAssembly.Module} program @returns {Promise<import("./ratsnake.js").Game>} */
function instantiate(program) {
    return new Promise((resolve, reject) => createGame({
        canvas,
        SDL2: {audioContext},
        page: {
            calls, field, files, goesStraightIn, link, ping, player, query, replays, screen, server,
            text,
        },
        instantiateWasm(imports, take) {
            WebAssembly.instantiate(program, imports).then(take).catch(reject);
            return {};
        },
        printErr(line) {
            lastComplaint = line;
            console.warn(line);
        },
    }).then(resolve, reject));
}

/** For the tests and the benchmark, which import this module: see browser.h. */
export function describe() {
    return game?.UTF8ToString(game._web_describe()) ?? "";
}

function runFrame() {
    lastFrameMs = performance.now();
    try {
        game?._web_frame();
    } catch (error) {
        stop(`Ratsnake has stopped (${lastComplaint || error}). Reload the page to play again.`);
        throw error;
    }
    lastComplaint = "";
    field.endFrame();
    if (game) {
        back.follow(Boolean(game._web_can_go_back()));
    }
}

function animate() {
    runFrame();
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
    // A phone may raise its keyboard or its file picker only while the tap is being handled.
    addEventListener("touchend", runFrame);
    back.listen(() => game?._web_go_back());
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

/** @param {string} what */
function stopForLackOf(what) {
    stop(`Ratsnake needs ${what}, which this browser lacks or has turned off.`);
}

async function start() {
    if (typeof WebAssembly !== "object") {
        stopForLackOf("WebAssembly");
        return;
    }
    // The download, the compiler and the link all get going before anything that blocks.
    const loading = Promise.all([
        WebAssembly.compileStreaming(fetchFile("ratsnake.wasm")),
        loadFont("Quicksand-Medium.ttf", "500"),
        loadFont("Quicksand-Bold.ttf", "700"),
    ]);
    link.configure(query.get("link"), () => queueMicrotask(runFrameIfHidden));
    calls.configure(() => queueMicrotask(runFrameIfHidden));
    if (goesStraightIn && !server.isHub) {
        link.prepare();
    }
    if (!hasWebgl()) {
        stopForLackOf("WebGL");
        return;
    }
    audioContext = sound.open();
    shareTheInput();
    const [program] = await loading;
    const loaded = await instantiate(program);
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
