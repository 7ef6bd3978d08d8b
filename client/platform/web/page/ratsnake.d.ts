// What Emscripten's ratsnake.js gives. browser.h describes the functions.
export interface Game {
    _web_start(): boolean;
    _web_frame(): void;
    _web_can_go_back(): number;
    _web_go_back(): void;
    _web_save(): void;
    _web_leave(): void;
    _web_describe(): number;
    UTF8ToString(pointer: number): string;
}

export default function createGame(options: {
    canvas: HTMLCanvasElement;
    SDL2: {audioContext: AudioContext | undefined};
    page: object;
    instantiateWasm(imports: WebAssembly.Imports, take: (made: WebAssembly.Instance) => void): object;
    printErr(line: string): void;
}): Promise<Game>;
