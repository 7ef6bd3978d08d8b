#include "client/app/audio/synth.h"

#include <math.h>

#include "base/check.h"
#include "base/memory.h"
#include "base/random.h"

enum { PARTIALS_MAX = 5, BLOCK = 64 };

static const float TURN = 6.28318531F;
static const float INAUDIBLE = 0.0002F;
static const float VIBRATO_HZ = 5.2F;

typedef struct Partial {
    float ratio, level;
    float decay; /* the rate at which it dies away, per second */
} Partial;

typedef struct Timbre {
    float attack, release; /* in seconds */
    float vibrato;         /* in semitones */
    Partial noise;         /* a band of hiss around its ratio */
    Partial partials[PARTIALS_MAX];
} Timbre;

static const Timbre TIMBRES[INSTRUMENT_COUNT] = {
    [INSTRUMENT_BASS] = {0.008F, 0.12F, .partials = {{1, 1, 2.2F}, {2, 0.55F, 4}, {3, 0.2F, 7}}},
    [INSTRUMENT_BELL] = {0.002F, 0.5F, .partials = {{1, 1, 4}, {2, 0.3F, 6}, {4.2F, 0.12F, 11}}},
    [INSTRUMENT_DRUM] = {0.003F, 0.08F, .partials = {{1, 1, 15}, {1.6F, 0.3F, 28}}},
    [INSTRUMENT_FLUTE] = {0.06F, 0.16F, 0.13F, .noise = {2, 0.07F, 5},
                          .partials = {{1, 1, 0.35F}, {2, 0.22F, 0.6F}, {3, 0.07F, 0.8F}}},
    [INSTRUMENT_GUITAR] =
        {0.004F, 0.45F,
         .partials = {{1, 1, 3}, {2, 0.5F, 4.5F}, {3, 0.28F, 7}, {4, 0.12F, 11}, {6, 0.05F, 18}}},
    [INSTRUMENT_KALIMBA] = {0.002F, 0.6F, .partials = {{1, 1, 4}, {2, 0.1F, 9}, {5.9F, 0.13F, 30}}},
    [INSTRUMENT_MARIMBA] = {0.002F, 0.3F,
                            .partials = {{1, 1, 7}, {3.98F, 0.25F, 24}, {9.2F, 0.04F, 55}}},
    [INSTRUMENT_PAD] = {0.5F, 0.7F, .partials = {{1, 1, 0}, {1.004F, 0.6F, 0}, {1.997F, 0.25F, 0}}},
    [INSTRUMENT_REED] = {0.015F, 0.08F, 0.25F,
                         .partials = {{1, 1, 1}, {2, 0.3F, 1}, {3, 0.5F, 2}, {5, 0.2F, 3}}},
    [INSTRUMENT_RUSTLE] = {0.012F, 0.1F, .noise = {1, 1, 8}},
    [INSTRUMENT_SHAKER] = {0.008F, 0.04F, .noise = {1, 1, 45}},
    [INSTRUMENT_WHISTLE] = {0.008F, 0.03F, .partials = {{1, 1, 5}, {2, 0.12F, 8}}},
    [INSTRUMENT_WOODBLOCK] = {0.001F, 0.05F, .partials = {{1, 1, 48}, {2.6F, 0.35F, 80}}},
};

/* A tone while it sounds. Its pitch is worked out once a block. */
typedef struct Voice {
    const Tone *tone;
    const Timbre *timbre;
    struct {
        float x, y;
    } phasors[PARTIALS_MAX];
    float noise_level, noise_low, noise_band;
    Random random;
} Voice;

Tape tape_create(float seconds) {
    size_t length = (size_t)(seconds * SAMPLE_RATE);
    return (Tape){memory_new(length, sizeof(StereoSample)), length};
}

static float radians_per_sample(const Voice *voice, float seconds) {
    const Tone *tone = voice->tone;
    float vibrato = voice->timbre->vibrato * fminf(3 * seconds, 1);
    float pitch = tone->pitch + tone->glide * fminf(seconds / tone->seconds, 1) +
                  vibrato * sinf(TURN * VIBRATO_HZ * seconds);
    return TURN * 440 * exp2f((pitch - 69) / 12) / SAMPLE_RATE;
}

/* Each partial is a point that turns and shrinks a little with every sample. */
static void add_partials(Voice *voice, float step, float block[BLOCK]) {
    for (int p = 0; p < PARTIALS_MAX; p++) {
        const Partial *partial = &voice->timbre->partials[p];
        float x = voice->phasors[p].x;
        float y = voice->phasors[p].y;
        if (fabsf(x) + fabsf(y) < INAUDIBLE || step * partial->ratio > TURN / 2) {
            continue;
        }
        float kept = expf(-partial->decay / SAMPLE_RATE);
        float cosine = kept * cosf(step * partial->ratio);
        float sine = kept * sinf(step * partial->ratio);
        for (int i = 0; i < BLOCK; i++) {
            block[i] += y;
            float turned = x * cosine - y * sine;
            y = x * sine + y * cosine;
            x = turned;
        }
        voice->phasors[p].x = x;
        voice->phasors[p].y = y;
    }
}

/* White noise through a state-variable band-pass filter, which is stable up to a tuning of 1. */
static void add_noise(Voice *voice, float step, float block[BLOCK]) {
    float tuning = fminf(step * voice->timbre->noise.ratio, 1);
    float kept = expf(-voice->timbre->noise.decay / SAMPLE_RATE);
    for (int i = 0; i < BLOCK && voice->noise_level > INAUDIBLE; i++) {
        float white = (float)random_between(&voice->random, -1000, 1000) / 1000;
        voice->noise_low += tuning * voice->noise_band;
        voice->noise_band += tuning * (white - voice->noise_low - voice->noise_band);
        block[i] += voice->noise_band * voice->noise_level / sqrtf(tuning);
        voice->noise_level *= kept;
    }
}

static float ramp(float share) {
    return share >= 1 ? 1 : share * share * (3 - 2 * share);
}

void tape_add_tone(Tape *tape, const Tone *tone) {
    const Timbre *timbre = &TIMBRES[tone->instrument];
    size_t first = (size_t)(tone->start * SAMPLE_RATE);
    size_t length = (size_t)((tone->seconds + timbre->release) * SAMPLE_RATE);
    CHECK(first + length <= tape->length);
    Voice voice = {tone, timbre, .noise_level = timbre->noise.level,
                   .random = random_seeded(first, 0)};
    for (int p = 0; p < PARTIALS_MAX; p++) {
        voice.phasors[p].x = timbre->partials[p].level;
    }
    StereoSample gain = {tone->gain * sqrtf((1 - tone->pan) / 2),
                         tone->gain * sqrtf((1 + tone->pan) / 2)};
    float attack_step = 1 / (timbre->attack * SAMPLE_RATE);
    float release_step = 1 / (timbre->release * SAMPLE_RATE);
    for (size_t done = 0; done < length; done += BLOCK) {
        float block[BLOCK] = {0};
        float step = radians_per_sample(&voice, (float)done / SAMPLE_RATE);
        add_partials(&voice, step, block);
        add_noise(&voice, step, block);
        for (size_t i = done; i < done + BLOCK && i < length; i++) {
            float sample = block[i - done] * ramp((float)i * attack_step) *
                           ramp((float)(length - i) * release_step);
            tape->frames[first + i].left += sample * gain.left;
            tape->frames[first + i].right += sample * gain.right;
        }
    }
}

/* Four delay lines of unrelated lengths that feed each other, losing their treble on each pass. */
bool tape_add_reverb(Tape *tape, Reverb *reverb, float amount) {
    static const size_t DELAYS[REVERB_LINES] = {1531, 2129, 2803, 3571};
    float *echoes = reverb->echoes;
    size_t end = reverb->done + SAMPLE_RATE;
    for (size_t i = reverb->done; i < end && i < tape->length; i++) {
        StereoSample *frame = &tape->frames[i];
        float sum = 0;
        for (int line = 0; line < REVERB_LINES; line++) {
            echoes[line] +=
                0.45F * (reverb->lines[line][(i - DELAYS[line]) % REVERB_LINE_SIZE] - echoes[line]);
            sum += echoes[line];
        }

        /* The tiny offset keeps the lines clear of denormal numbers, which are slow. */
        float input = (frame->left + frame->right) / 2 + 1e-12F;
        for (int line = 0; line < REVERB_LINES; line++) {
            reverb->lines[line][i % REVERB_LINE_SIZE] = input + 0.7F * (echoes[line] - sum / 2);
        }
        frame->left += amount * (echoes[0] - echoes[2]);
        frame->right += amount * (echoes[1] - echoes[3]);
    }
    reverb->done = end;
    return end < tape->length;
}

Tape tape_second(const Tape *tape, size_t from) {
    size_t left = tape->length - from;
    return (Tape){tape->frames + from, left < SAMPLE_RATE ? left : SAMPLE_RATE};
}

float tape_peak(const Tape *tape) {
    float loudest = INAUDIBLE;
    for (const StereoSample *frame = tape->frames; frame < tape->frames + tape->length; frame++) {
        loudest = fabsf(frame->left) > loudest ? fabsf(frame->left) : loudest;
        loudest = fabsf(frame->right) > loudest ? fabsf(frame->right) : loudest;
    }
    return loudest;
}

void tape_amplify(Tape *tape, float gain) {
    for (StereoSample *frame = tape->frames; frame < tape->frames + tape->length; frame++) {
        *frame = (StereoSample){frame->left * gain, frame->right * gain};
    }
}
