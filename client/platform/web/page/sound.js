// The AudioContext into which SDL mixes.

// That of client/app/audio/synth.h. At any other, SDL would resample on the page's one thread.
const SAMPLE_RATE = 44100;

/** Undefined in a browser without sound, where the game plays silently. */
export function open() {
    try {
        const context = new AudioContext({sampleRate: SAMPLE_RATE});

        // Sound may start only at a key, a click or the end of a touch, and a call to the phone
        // stops it again. SDL would try once, at the start of a touch.
        const wake = () => ["running", "closed"].includes(context.state) || context.resume();
        for (const type of ["keydown", "mousedown", "touchend"]) {
            addEventListener(type, wake, {capture: true});
        }
        return context;
    } catch {
        return undefined;
    }
}
