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

/* Hunt's scamper, in D like the effects that play over it. */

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

/* Survival's prowl, in B minor, over a heartbeat. */

static const Part PROWL_BASS = {INSTRUMENT_BASS, 0.62F, 0, 2, "0 - . 0 . . 2 . | 0 - . 0 . . 0 ."};
static const Part PROWL_PICKING = {INSTRUMENT_GUITAR, 0.22F, -0.4F, 3, "0 . 2 3 . 2 4 2"};
static const Part PROWL_THIRDS = {INSTRUMENT_PAD, 0.07F, 0.5F, 3, "1 - - - - - - -"};
static const Part PROWL_HEART = {INSTRUMENT_DRUM, 0.45F, 0, .notes = "B1 B1 . . . . . ."};
static const Part PROWL_TWIGS = {INSTRUMENT_WOODBLOCK, 0.12F, 0.6F,
                                 .notes = ". . . . F#5 . . . | . . . . F#5 . . B4"};

static const Part PROWL_STEPS = {INSTRUMENT_KALIMBA, 0.55F, 0.2F,
                                 .notes = "B4 . . D5 F#5 . . . | E5 . D5 . B4 . . . | "
                                          "G4 . . B4 D5 . E5 . | C#5 . . . A4 . . . | "
                                          "B4 . . D5 F#5 . B5 . | G5 . F#5 . D5 . . . | "
                                          "E5 . . G5 F#5 . E5 . | C#5 . . . F#4 . . ."};
static const Part PROWL_LAMENT = {INSTRUMENT_FLUTE, 0.27F, 0.15F,
                                  .notes = "G5 - - - F#5 - E5 - | F#5 - - - D5 - B4 - | "
                                           "D5 - - E5 G5 - - - | F#5 - - - A5 - . . | "
                                           "B5 - - A5 G5 - E5 - | F#5 - - - D5 - - - | "
                                           "E5 - D5 - B4 - D5 - | C#5 - - - - - . ."};

static const Song PROWL = {
    .beats_per_minute = 92,
    .eighths_per_bar = 8,
    .sections = {
        {"Bm Bm G A Bm G Em F#m",
         {&PROWL_STEPS, &PROWL_BASS, &PROWL_THIRDS, &PROWL_HEART, &PROWL_TWIGS}},
        {"Em Bm G D Em Bm G F#m",
         {&PROWL_LAMENT, &PROWL_BASS, &PROWL_PICKING, &PROWL_THIRDS, &PROWL_HEART}},
    }};

/* The jig of Waves, for a band that plays together: two beats of three eighths to the bar. */

static const Part JIG_BASS = {INSTRUMENT_BASS, 0.66F, 0, 2, "0 - . 2 - ."};
static const Part JIG_THIRDS = {INSTRUMENT_GUITAR, 0.2F, -0.45F, 3, ". . 4 . . 4"};
static const Part JIG_FIFTHS = {INSTRUMENT_GUITAR, 0.2F, -0.2F, 3, ". 2 . . 3 2"};
static const Part JIG_DRONE = {INSTRUMENT_PAD, 0.07F, 0.45F, 3, "2 - - - - -"};
static const Part JIG_DRUM = {INSTRUMENT_DRUM, 0.42F, 0, .notes = "D2 . . A2 . . | D2 . . A2 . A2"};
static const Part JIG_SHAKER = {INSTRUMENT_SHAKER, 0.09F, 0.5F, .notes = "A8 . E8"};

static const Part JIG_CALL = {INSTRUMENT_FLUTE, 0.28F, 0.15F,
                              .notes = "D5 - E5 F#5 - A5 | F#5 - E5 D5 - . | "
                                       "G5 - F#5 G5 - B5 | A5 - - F#5 - . | "
                                       "B4 - D5 F#5 - D5 | G5 - D5 B4 - D5 | "
                                       "E5 - F#5 G5 F#5 E5 | C#5 - - A4 - ."};
static const Part JIG_REPLY = {INSTRUMENT_MARIMBA, 0.52F, 0.2F,
                               .notes = "D5 F#5 A5 D6 . A5 | F#5 A5 F#5 D5 . . | "
                                        "B4 D5 G5 B5 . G5 | A5 F#5 D5 F#5 . . | "
                                        "F#5 D5 B4 D5 . F#5 | G5 B5 G5 D5 . G5 | "
                                        "A5 E5 C#5 E5 . C#5 | D5 . A4 D5 . ."};
static const Part JIG_TURN = {INSTRUMENT_KALIMBA, 0.52F, 0.25F,
                              .notes = "F#5 . . B5 . A5 | F#5 . . C#5 . . | "
                                       "D5 . E5 G5 . B5 | A5 . . F#5 . . | "
                                       "G5 . F#5 E5 . B4 | D5 . F#5 B5 . . | "
                                       "B5 . A5 G5 . D5 | E5 . . A5 . ."};

static const Song JIG = {
    .beats_per_minute = 138,
    .eighths_per_bar = 6,
    .sections = {
        {"D D G D Bm G Em A", {&JIG_CALL, &JIG_BASS, &JIG_THIRDS, &JIG_FIFTHS, &JIG_DRUM}},
        {"D D G D Bm G A D",
         {&JIG_REPLY, &JIG_BASS, &JIG_THIRDS, &JIG_FIFTHS, &JIG_DRUM, &JIG_SHAKER}},
        {"Bm F#m G D Em Bm G A", {&JIG_TURN, &JIG_BASS, &JIG_DRONE, &JIG_SHAKER}},
        {"D D G D Bm G Em A",
         {&JIG_CALL, &JIG_BASS, &JIG_THIRDS, &JIG_FIFTHS, &JIG_DRONE, &JIG_DRUM, &JIG_SHAKER}},
    }};

/* The finale's gallop: the scamper's call, faster and with no swing, over a drum on every beat. */

static const Part GALLOP_BASS = {INSTRUMENT_BASS, 0.55F, 0, 2, "0 0 3 0 0 3 2 3"};
static const Part GALLOP_DRUM = {INSTRUMENT_DRUM, 0.55F, 0,
                                 .notes = "D2 . D2 . D2 . D2 . | D2 . D2 . D2 . A2 A2"};
static const Part GALLOP_HORN = {INSTRUMENT_REED, 0.1F, -0.4F, 3, "4 . . 4 . . 5 ."};

static const Part GALLOP_RUN = {INSTRUMENT_MARIMBA, 0.55F, 0.2F,
                                .notes = "B4 D5 F#5 B5 F#5 D5 F#5 . | B4 D5 G5 B5 G5 D5 G5 . | "
                                         "A4 D5 F#5 A5 F#5 D5 F#5 . | A4 C#5 E5 A5 E5 C#5 E5 . | "
                                         "D5 F#5 B5 D6 B5 F#5 B5 . | D5 G5 B5 D6 B5 G5 B5 . | "
                                         "E5 G5 B5 E6 B5 G5 B5 . | E5 A5 C#6 E6 C#6 A5 E5 ."};
static const Part GALLOP_CLIMB = {INSTRUMENT_BELL, 0.36F, 0.15F,
                                  .notes = "E5 . E5 . G5 . E5 . | F#5 . F#5 . A5 . F#5 . | "
                                           "G5 . G5 . B5 . G5 . | A5 . A5 . C#6 . A5 . | "
                                           "B5 . B5 A5 B5 . D6 . | B5 . B5 A5 B5 . D6 . | "
                                           "C#6 . A5 . C#6 . A5 . | E6 . C#6 . A5 . E5 ."};

static const Song GALLOP = {
    .beats_per_minute = 142,
    .eighths_per_bar = 8,
    .sections = {
        {"D D G A D Bm G A",
         {&SCAMPER_QUESTION, &GALLOP_BASS, &GALLOP_DRUM, &GALLOP_HORN, &SCAMPER_SHAKER}},
        {"Bm G D A Bm G Em A",
         {&GALLOP_RUN, &GALLOP_BASS, &GALLOP_DRUM, &SCAMPER_PAD, &SCAMPER_SHAKER, &SCAMPER_BLOCKS}},
        {"Em F#m G A Bm G A A",
         {&GALLOP_CLIMB, &GALLOP_BASS, &GALLOP_DRUM, &GALLOP_HORN, &SCAMPER_PICKING,
          &SCAMPER_SHAKER, &SCAMPER_BLOCKS}},
    }};

const Song *song_for(Track track) {
    static const Song *const SONGS[TRACK_COUNT] = {[TRACK_TITLE] = &WALTZ,
                                                   [TRACK_HUNT] = &SCAMPER,
                                                   [TRACK_SURVIVAL] = &PROWL,
                                                   [TRACK_WAVES] = &JIG,
                                                   [TRACK_FINALE] = &GALLOP};
    return SONGS[track];
}
