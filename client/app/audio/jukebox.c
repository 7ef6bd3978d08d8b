#include "client/app/audio/jukebox.h"

#include <math.h>
#include <stdlib.h>

#include "base/memory.h"

static const float FADE_STEP = 1.0F / SAMPLE_RATE;
static const float LIMIT_FROM = 0.7F;
static const float LIMIT_TO = 0.97F;

void jukebox_load(Jukebox *jukebox, Track track, const Tape *tape) {
    Record *record = &jukebox->records[track];
    record->samples = memory_new(2 * tape->length, sizeof *record->samples);
    for (size_t i = 0; i < tape->length; i++) {
        record->samples[2 * i] = (int16_t)(tape->frames[i].left * INT16_MAX);
        record->samples[2 * i + 1] = (int16_t)(tape->frames[i].right * INT16_MAX);
    }
    record->length = tape->length;
}

void jukebox_release(Jukebox *jukebox) {
    for (int track = 0; track < TRACK_COUNT; track++) {
        free(jukebox->records[track].samples);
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
        const int16_t *samples = &record->samples[2 * record->position];
        frames[i].left += (float)samples[0] * record->gain / INT16_MAX;
        frames[i].right += (float)samples[1] * record->gain / INT16_MAX;
        record->position = record->position + 1 < length ? record->position + 1 : 0;
    }
}

void jukebox_play(Jukebox *jukebox, StereoSample *frames, size_t count) {
    for (Track track = TRACK_TITLE; track <= TRACK_MATCH; track++) {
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
