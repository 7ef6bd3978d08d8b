/* Loops the music and fades between tracks, sample by sample, which SDL_mixer's fades do not. */
#pragma once

#include <stdatomic.h>

#include "client/app/audio/audio.h"
#include "client/app/audio/synth.h"

/* What the two channels share, and at a quarter of the rate how they differ. The ear places a sound
   by its lower tones, and this takes under a third of a tape's memory. */
typedef struct Record {
    int16_t *middle, *side;
    atomic_size_t length; /* 0 until it is loaded */
    size_t copied;        /* while it is being loaded */
    size_t position;
    float gain;
} Record;

/* Starts zeroed. One thread may load it and another choose from it while a third plays it. */
typedef struct Jukebox {
    Record records[TRACK_COUNT];
    _Atomic(Track) wanted;
    _Atomic(float) volume;
} Jukebox;

/* Copies the tape's next second, and is false after the last. Each track is loaded once. */
bool jukebox_load(Jukebox *jukebox, Track track, const Tape *tape);
void jukebox_release(Jukebox *jukebox);

/* Adds the music to what the frames hold. */
void jukebox_play(Jukebox *jukebox, StereoSample *frames, size_t count);

/* Rounds off what is too loud, and leaves the rest as it is. */
void frames_limit(StereoSample *frames, size_t count);
