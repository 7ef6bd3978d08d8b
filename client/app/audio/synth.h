/* A small additive synthesiser. It renders ahead of time, never while sound is playing. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum { SAMPLE_RATE = 44100 };

typedef struct StereoSample {
    float left, right;
} StereoSample;

/* Stereo samples from -1 to 1. The owner frees `frames`. */
typedef struct Tape {
    StereoSample *frames;
    size_t length;
} Tape;

typedef enum Instrument {
    INSTRUMENT_BASS,
    INSTRUMENT_BELL,
    INSTRUMENT_DRUM,
    INSTRUMENT_FLUTE,
    INSTRUMENT_GUITAR,
    INSTRUMENT_KALIMBA,
    INSTRUMENT_MARIMBA,
    INSTRUMENT_PAD,
    INSTRUMENT_REED,
    INSTRUMENT_RUSTLE,
    INSTRUMENT_SHAKER,
    INSTRUMENT_WHISTLE,
    INSTRUMENT_WOODBLOCK,
    INSTRUMENT_COUNT
} Instrument;

typedef struct Tone {
    Instrument instrument;
    float start, seconds; /* the instrument's release comes after that */
    float pitch;          /* in MIDI's semitones: 69 is 440 Hz */
    float glide;          /* the semitones that it moves while it is held */
    float gain;
    float pan; /* from -1, left, to 1 */
} Tone;

Tape tape_create(float seconds);

/* Every tone starts and ends at silence, so none clicks. */
void tape_add_tone(Tape *tape, const Tone *tone);

enum { REVERB_LINES = 4, REVERB_LINE_SIZE = 4096 };

/* Starts zeroed. */
typedef struct Reverb {
    float lines[REVERB_LINES][REVERB_LINE_SIZE];
    float echoes[REVERB_LINES];
    size_t done; /* in samples */
} Reverb;

/* Adds the echoes of a small clearing to the next second, and is false at the tape's end. They need
   up to two seconds of tape to die away. */
bool tape_add_reverb(Tape *tape, Reverb *reverb, float amount);

/* The second that begins at that sample, or as much of it as there is. It shares the frames. */
Tape tape_second(const Tape *tape, size_t from);

/* The size of its loudest sample, which is never quite 0. */
float tape_peak(const Tape *tape);
void tape_amplify(Tape *tape, float gain);
