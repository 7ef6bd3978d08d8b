/* The music, written down, and the player that renders it. */
#pragma once

#include <stdatomic.h>

#include "client/app/audio/audio.h"
#include "client/app/audio/synth.h"

enum { SECTIONS_MAX = 4, PARTS_MAX = 7 };

/* Notes are words, one for each eighth: "F#5" is a pitch, "-" holds the last note and "." rests.
   A digit counts up the bar's chord from its root, so "0 2 3" is root, fifth and octave. "|" is a
   bar line, for the reader. A part that is shorter than its section repeats. */
typedef struct Part {
    Instrument instrument;
    float gain, pan;
    int octave; /* of a chord's root */
    const char *notes;
} Part;

typedef struct Section {
    const char *chords; /* one for each bar, such as "D" or "F#m" */
    const Part *parts[PARTS_MAX];
} Section;

typedef struct Song {
    float beats_per_minute;
    int eighths_per_bar;
    float swing; /* how late each second eighth comes, as a share of one */
    Section sections[SECTIONS_MAX];
} Song;

const Song *song_for(Track track);

/* A tape that loops without a join. It is left unfinished once `cancelled` is set. */
Tape song_render(const Song *song, const atomic_bool *cancelled);
