#include "client/app/audio/jukebox.h"

#include <math.h>
#include <stdlib.h>

#include "base/check.h"
#include "base/memory.h"

static const float FADE_STEP = 1.0F / SAMPLE_RATE;
static const float LIMIT_FROM = 0.7F;
static const float LIMIT_TO = 0.97F;

enum { SIDE_STEP = 4 };

_Static_assert(SAMPLE_RATE % SIDE_STEP == 0, "a second holds whole steps");

bool jukebox_load(Jukebox *jukebox, Track track, const Tape *tape) {
    Record *record = &jukebox->records[track];
    size_t sides = (tape->length + SIDE_STEP - 1) / SIDE_STEP;
    if (record->copied == 0) {
        record->middle = memory_new(tape->length, sizeof *record->middle);
        record->side = memory_new(sides + 1, sizeof *record->side);
    }
    size_t first = record->copied;
    size_t end = first + tape_second(tape, first).length;
    for (size_t i = first; i < end; i++) {
        record->middle[i] =
            (int16_t)((tape->frames[i].left + tape->frames[i].right) / 2 * INT16_MAX);
    }

    /* A weighted mean round each place, so that no high tone comes back as a low one. */
    static const float WEIGHTS[2 * SIDE_STEP - 1] = {1, 2, 3, 4, 3, 2, 1};
    size_t from = (SIDE_STEP - 1) * (tape->length - 1) % tape->length;
    for (size_t i = first / SIDE_STEP; i * SIDE_STEP < end; i++) {
        float sum = 0;
        for (size_t tap = 0, at = (from + i * SIDE_STEP) % tape->length; tap < COUNT_OF(WEIGHTS);
             tap++) {
            sum += WEIGHTS[tap] * (tape->frames[at].left - tape->frames[at].right);
            at = at + 1 < tape->length ? at + 1 : 0;
        }
        record->side[i] = (int16_t)(sum / (2 * SIDE_STEP * SIDE_STEP) * INT16_MAX);
    }
    record->copied = end;
    if (end < tape->length) {
        return true;
    }
    record->side[sides] = record->side[0];
    record->length = tape->length;
    return false;
}

void jukebox_release(Jukebox *jukebox) {
    for (int track = 0; track < TRACK_COUNT; track++) {
        free(jukebox->records[track].middle);
        free(jukebox->records[track].side);
    }
}

static void play_record(Record *record, float wanted_gain, StereoSample *frames, size_t count) {
    size_t length = record->length;
    if (length == 0 || (record->gain == 0 && wanted_gain == 0)) {
        record->position = 0;
        return;
    }
    for (size_t i = 0; i < count; i++) {
        float missing = wanted_gain - record->gain;
        record->gain =
            fabsf(missing) < FADE_STEP ? wanted_gain : record->gain + copysignf(FADE_STEP, missing);
        const int16_t *sides = &record->side[record->position / SIDE_STEP];
        float share = (float)(record->position % SIDE_STEP) / SIDE_STEP;
        float side = (float)sides[0] + (float)(sides[1] - sides[0]) * share;
        float middle = record->middle[record->position];
        frames[i].left += (middle + side) * record->gain / INT16_MAX;
        frames[i].right += (middle - side) * record->gain / INT16_MAX;
        record->position = record->position + 1 < length ? record->position + 1 : 0;
    }
}

void jukebox_play(Jukebox *jukebox, StereoSample *frames, size_t count) {
    for (Track track = TRACK_TITLE; track < TRACK_COUNT; track++) {
        float gain = track == jukebox->wanted ? jukebox->volume : 0;
        play_record(&jukebox->records[track], gain, frames, count);
    }
}

static float limited(float sample) {
    float excess = fabsf(sample) - LIMIT_FROM;
    float room = LIMIT_TO - LIMIT_FROM;
    return excess > 0 ? copysignf(LIMIT_FROM + room * tanhf(excess / room), sample) : sample;
}

void frames_limit(StereoSample *frames, size_t count) {
    for (size_t i = 0; i < count; i++) {
        frames[i] = (StereoSample){limited(frames[i].left), limited(frames[i].right)};
    }
}
