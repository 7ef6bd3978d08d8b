#include "client/app/audio/songs.h"

/* The title's waltz. */

static const Part WALTZ_BASS = {INSTRUMENT_BASS, 0.6F, 0, 2, "0 - - - - -"};
static const Part WALTZ_GUITAR = {INSTRUMENT_GUITAR, 0.3F, -0.35F, 3, "0 2 3 4 3 2"};
static const Part WALTZ_THIRDS = {INSTRUMENT_PAD, 0.075F, 0.5F, 3, "1 - - - - -"};
static const Part WALTZ_FIFTHS = {INSTRUMENT_PAD, 0.075F, -0.5F, 3, "2 - - - - -"};
static const Part WALTZ_CHIMES = {INSTRUMENT_BELL, 0.09F, 0.6F, 5, ". . . . . . | . . 2 . 3 ."};

static const Part WALTZ_OPENING = {
    INSTRUMENT_KALIMBA, 0.62F, 0.15F,
    .notes = "B4 - - D5 G5 - | E5 - - - B4 - | C5 - E5 - G5 E5 | D5 - - - . . | "
             "B4 - - D5 G5 - | F#5 - - - D5 - | E5 - G5 - E5 C5 | A4 - - - . ."};
static const Part WALTZ_MIDDLE = {
    INSTRUMENT_FLUTE, 0.32F, 0.15F,
    .notes = "G5 - - F#5 E5 - | G5 - - - E5 - | D5 - - C5 B4 - | A4 - D5 - F#5 - | "
             "G5 - - A5 B5 - | G5 - - - E5 - | E5 - C5 - E5 - | F#5 - - - A5 -"};
static const Part WALTZ_CLOSE = {
    INSTRUMENT_FLUTE, 0.32F, 0.15F,
    .notes = "G5 - - D5 B4 - | E5 - - - B4 - | C5 - E5 - G5 E5 | D5 - - - . . | "
             "B4 - - D5 G5 - | E5 - - - C5 - | A4 - D5 - F#5 - | G5 - - - . ."};

static const Song WALTZ = {
    .beats_per_minute = 96,
    .eighths_per_bar = 6,
    .sections = {
        {"G Em C D G Bm C D", {&WALTZ_OPENING, &WALTZ_BASS, &WALTZ_GUITAR}},
        {"Em C G D Em C Am D",
         {&WALTZ_MIDDLE, &WALTZ_BASS, &WALTZ_GUITAR, &WALTZ_THIRDS, &WALTZ_FIFTHS}},
        {"G Em C D G C D G",
         {&WALTZ_CLOSE, &WALTZ_BASS, &WALTZ_GUITAR, &WALTZ_THIRDS, &WALTZ_FIFTHS, &WALTZ_CHIMES}},
    }};

/* The match's scamper, in D like the effects that play over it. */

static const Part SCAMPER_BASS = {INSTRUMENT_BASS, 0.7F, 0, 2, "0 - . . 2 - . 0 | 0 - . . 2 . 1 ."};
static const Part SCAMPER_THIRDS = {INSTRUMENT_GUITAR, 0.2F, -0.45F, 3, ". . 4 . . . 4 ."};
static const Part SCAMPER_FIFTHS = {INSTRUMENT_GUITAR, 0.2F, -0.25F, 3, ". . 2 . . 3 2 ."};
static const Part SCAMPER_PICKING = {INSTRUMENT_GUITAR, 0.24F, -0.4F, 3, "0 2 3 2 4 2 3 2"};
static const Part SCAMPER_PAD = {INSTRUMENT_PAD, 0.08F, 0.4F, 3, "1 - - - - - - -"};
static const Part SCAMPER_DRUM = {INSTRUMENT_DRUM, 0.5F, 0, .notes = "D2 . . . D2 . . ."};
static const Part SCAMPER_SHAKER = {INSTRUMENT_SHAKER, 0.1F, 0.45F, .notes = "A8 E8"};
static const Part SCAMPER_BLOCKS = {INSTRUMENT_WOODBLOCK, 0.16F, -0.6F,
                                    .notes = ". . A5 . . . A5 . | . . A5 . . D5 A5 ."};

#define SCAMPER_CALL                                                                               \
    "D5 . F#5 A5 . F#5 D5 . | E5 F#5 . D5 . A4 . . | B4 . D5 G5 . D5 B4 . | C#5 E5 . A5 . . . . "  \
    "| "

static const Part SCAMPER_QUESTION = {INSTRUMENT_MARIMBA, 0.55F, 0.2F,
                                      .notes = SCAMPER_CALL
                                      "D5 . F#5 A5 . F#5 A5 . | B5 A5 . F#5 . D5 . . | "
                                      "G5 . F#5 E5 D5 . B4 . | A4 . C#5 . E5 . . ."};
static const Part SCAMPER_ANSWER = {INSTRUMENT_MARIMBA, 0.55F, 0.2F,
                                    .notes = SCAMPER_CALL
                                    "F#5 . B5 F#5 . D5 F#5 . | G5 . D5 B4 . D5 G5 . | "
                                    "E5 . A5 . E5 . C#5 . | D5 . . A4 D5 . . ."};
static const Part SCAMPER_SONG = {
    INSTRUMENT_FLUTE, 0.27F, 0.15F,
    .notes = "B4 - - D5 G5 - - - | E5 - - C#5 A4 - - - | A4 - C#5 - F#5 - E5 - | "
             "D5 - - - B4 - . . | B4 - - D5 G5 - B5 - | A5 - - - E5 - - - | "
             "G5 - - F#5 E5 - B4 - | C#5 - - - E5 - . ."};
static const Part SCAMPER_TIPTOE = {
    INSTRUMENT_KALIMBA, 0.5F, 0.25F,
    .notes = "B4 . . D5 . . F#5 . | . . E5 D5 . B4 . . | G4 . . B4 . . D5 . | "
             ". . E5 D5 . B4 . . | E5 . . G5 . . B5 . | . . A5 G5 . E5 . . | "
             "A4 . C#5 . E5 . G5 . | A5 . . . E5 . C#5 ."};

static const Song SCAMPER = {
    .beats_per_minute = 118,
    .eighths_per_bar = 8,
    .swing = 0.2F,
    .sections = {
        {"D D G A D Bm G A",
         {&SCAMPER_QUESTION, &SCAMPER_BASS, &SCAMPER_THIRDS, &SCAMPER_FIFTHS, &SCAMPER_SHAKER}},
        {"D D G A Bm G A D",
         {&SCAMPER_ANSWER, &SCAMPER_BASS, &SCAMPER_THIRDS, &SCAMPER_FIFTHS, &SCAMPER_SHAKER,
          &SCAMPER_DRUM, &SCAMPER_BLOCKS}},
        {"G A F#m Bm G A Em A",
         {&SCAMPER_SONG, &SCAMPER_BASS, &SCAMPER_PICKING, &SCAMPER_PAD, &SCAMPER_SHAKER,
          &SCAMPER_DRUM}},
        {"Bm Bm G G Em Em A A", {&SCAMPER_TIPTOE, &SCAMPER_BASS, &SCAMPER_PAD, &SCAMPER_BLOCKS}},
    }};

const Song *song_for(Track track) {
    return track == TRACK_TITLE ? &WALTZ : &SCAMPER;
}
