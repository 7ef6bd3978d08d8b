// Lines of text for client/platform/fonts.h, measured and drawn on a canvas that nobody sees.

/** @typedef {{text: string, pixels: number, bold: boolean}} Line */

const canvas = document.createElement("canvas");
const pen = /** @type {CanvasRenderingContext2D} */ (
    canvas.getContext("2d", {willReadFrequently: true}));

/** @param {ArrayBuffer} bytes @param {string} weight */
export async function addFont(bytes, weight) {
    document.fonts.add(await new FontFace("Quicksand", bytes, {weight}).load());
}

/** @param {Line} line */
function chooseFont(line) {
    pen.font = `${line.bold ? 700 : 500} ${line.pixels}px Quicksand, sans-serif`;
}

/** @param {Line} line */
export function measure(line) {
    chooseFont(line);
    return pen.measureText(line.text).width;
}

/**
 * @param {Line} line
 * @param {number} rgb
 * @param {number} outline
 * @param {{x: number, y: number, width: number, height: number}} area
 */
export function draw(line, rgb, outline, {x, y, width, height}) {
    if (width > canvas.width || height > canvas.height) {
        canvas.width = Math.max(width, canvas.width);
        canvas.height = Math.max(height, canvas.height);
    }
    pen.clearRect(0, 0, width, height);
    chooseFont(line);
    pen.fillStyle = pen.strokeStyle = `#${rgb.toString(16).padStart(6, "0")}`;
    if (outline > 0) {
        pen.lineJoin = "round";
        pen.lineWidth = 2 * outline;
        pen.strokeText(line.text, -x, -y);
    } else {
        pen.fillText(line.text, -x, -y);
    }
    const {data} = pen.getImageData(0, 0, width, height);

    // Clear pixels come out black, which filtering would blend into a dark fringe.
    const clear = (rgb & 0xff) << 16 | (rgb & 0xff00) | rgb >> 16;
    const pixels = new Uint32Array(data.buffer);
    for (let i = 0; i < pixels.length; i++) {
        pixels[i] ||= clear;
    }
    return data;
}
