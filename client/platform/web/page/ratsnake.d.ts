// What Emscripten's ratsnake.js gives. browser.h describes the functions.
export interface Game {
    _web_start(): boolean;
    _web_frame(): void;
    _web_save(): void;
    _web_leave(): void;
}

export default function createGame(options: {
    canvas: HTMLCanvasElement;
    wasmBinary: ArrayBuffer;
    page: object;
    printErr(line: string): void;
}): Promise<Game>;
