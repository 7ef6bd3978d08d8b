import js from "@eslint/js";
import globals from "globals";

// What Emscripten has in scope where it reads or pastes imports.js.
const EMSCRIPTEN = ["mergeInto", "LibraryManager", "Module", "HEAPU8", "HEAPU32", "HEAPF32",
                    "HEAPF64", "UTF8ToString", "allocateUTF8", "_malloc", "giveText", "bytesAt"];

export default [
    js.configs.recommended,
    {
        files: ["page/*.js"],
        languageOptions: {globals: globals.browser},
        rules: {
            "eqeqeq": "error",
            "prefer-const": "error",
            "no-var": "error",
            "no-eval": "error",
            // Players' text stays text.
            "no-restricted-properties": ["error", {property: "innerHTML"}, {property: "outerHTML"},
                                         {property: "insertAdjacentHTML"}],
        },
    },
    {
        files: ["examples/bots/*.js"],
        languageOptions: {sourceType: "commonjs", globals: globals.node},
        rules: {"eqeqeq": "error", "prefer-const": "error", "no-var": "error"},
    },
    {
        files: ["imports.js"],
        languageOptions: {globals: Object.fromEntries(EMSCRIPTEN.map((name) => [name, "readonly"]))},
    },
];
