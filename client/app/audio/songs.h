/* The music, written down, and the player that renders it. */
#pragma once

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

/* Starts zeroed but for its song. The owner frees the tape, finished or not. */
typedef struct SongRender {
    const Song *song;
    Tape tape;
    int section, part, eighth; /* the next to be played */
    const char *word;          /* that eighth's place in the part's notes */
    Reverb reverb;
    size_t measured, scaled; /* in samples */
    float loudest;           /* of those measured */
} SongRender;

/* Adds a note, or does one step of the finishing to a second. False once the tape is finished: it
   loops without a join. */
bool song_render_slice(SongRender *render);
