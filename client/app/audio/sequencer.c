#include <math.h>
#include <string.h>

#include "base/check.h"
#include "base/random.h"
#include "client/app/audio/songs.h"

enum { BARS_MAX = 16 };

static const float RING_OUT_SECONDS = 3;
static const float REVERB = 0.2F;
static const float PEAK = 0.42F;

typedef struct Chord {
    int root; /* in semitones above C */
    bool minor;
} Chord;

/* A section as it is played. */
typedef struct Passage {
    const Song *song;
    Chord chords[BARS_MAX];
    int first_eighth, eighths;
} Passage;

/* Reads a letter and a sharp, as semitones above C. */
static int read_pitch_class(const char **text) {
    static const char LETTERS[] = "C D EF G A B";
    const char *letter = strchr(LETTERS, **text);
    CHECK(letter);
    bool sharp = (*text)[1] == '#';
    *text += 1 + sharp;
    return (int)(letter - LETTERS) + sharp;
}

/* The word after this one, which is empty at the end. */
static const char *next_word(const char *word) {
    word += strcspn(word, " ");
    return word + strspn(word, " |");
}

static Passage passage_of(const Song *song, const Section *section, int first_eighth) {
    Passage passage = {.song = song, .first_eighth = first_eighth};
    int bars = 0;
    for (const char *word = section->chords; word && *word; word = next_word(word)) {
        CHECK(bars < BARS_MAX);
        passage.chords[bars].root = read_pitch_class(&word);
        passage.chords[bars++].minor = *word == 'm';
    }
    passage.eighths = bars * song->eighths_per_bar;
    return passage;
}

static int pitch_of(const char *word, Chord chord, int octave) {
    if (*word >= '0' && *word <= '9') {
        const int intervals[3] = {0, chord.minor ? 3 : 4, 7};
        int degree = *word - '0';
        return 12 * (octave + 1 + degree / 3) + chord.root + intervals[degree % 3];
    }
    int pitch_class = read_pitch_class(&word);
    return 12 * (*word - '0' + 1) + pitch_class;
}

static float seconds_at(const Song *song, int eighth) {
    return ((float)eighth + (eighth % 2 ? song->swing : 0)) * 30 / song->beats_per_minute;
}

static void play_note(Tape *tape, const Passage *passage, const Part *part, const char *word,
                      int eighth) {
    const Song *song = passage->song;
    int first = passage->first_eighth + eighth;
    int end = first + 1;
    for (const char *next = next_word(word); *next == '-'; next = next_word(next)) {
        end++;
    }

    /* A player leans on the beat, and never strikes twice alike. */
    float touch = (eighth % 2 ? 0.75F : 0.9F) + (float)(random_mix((uint64_t)first) % 16) / 100;
    Chord chord = passage->chords[eighth / song->eighths_per_bar];
    tape_add_tone(tape, &(Tone){.instrument = part->instrument,
                                .start = seconds_at(song, first),
                                .seconds = seconds_at(song, end) - seconds_at(song, first),
                                .pitch = (float)pitch_of(word, chord, part->octave),
                                .gain = part->gain * touch,
                                .pan = part->pan});
}

static void play_eighth(SongRender *render, const Passage *passage, const Part *part) {
    const char *word = render->eighth > 0 && *render->word ? render->word : part->notes;
    if (*word != '.' && *word != '-') {
        play_note(&render->tape, passage, part, word, render->eighth);
    }
    render->word = next_word(word);
    if (++render->eighth == passage->eighths) {
        /* A miscounted bar would put the part out of step with its chords. */
        CHECK(*render->word == '\0');
        render->eighth = 0;
        render->part++;
    }
}

/* What rings on past the end belongs over the start. */
static void close_loop(Tape *tape, size_t length) {
    for (size_t i = length; i < tape->length; i++) {
        tape->frames[i - length].left += tape->frames[i].left;
        tape->frames[i - length].right += tape->frames[i].right;
    }
    tape->length = length;
}

/* Measures a second, and once all are measured, scales one. False after the last. */
static bool level_slice(SongRender *render) {
    if (render->measured < render->tape.length) {
        Tape second = tape_second(&render->tape, render->measured);
        render->loudest = fmaxf(render->loudest, tape_peak(&second));
        render->measured += second.length;
        return true;
    }
    Tape second = tape_second(&render->tape, render->scaled);
    tape_amplify(&second, PEAK / render->loudest);
    render->scaled += second.length;
    return render->scaled < render->tape.length;
}

bool song_render_slice(SongRender *render) {
    const Song *song = render->song;
    Passage passages[SECTIONS_MAX];
    int eighths = 0;
    for (int i = 0; i < SECTIONS_MAX; i++) {
        passages[i] = passage_of(song, &song->sections[i], eighths);
        eighths += passages[i].eighths;
    }
    Tape *tape = &render->tape;
    if (!tape->frames) {
        *tape = tape_create(seconds_at(song, eighths) + RING_OUT_SECONDS);
    }
    for (; render->section < SECTIONS_MAX; render->section++, render->part = 0) {
        const Part *const *parts = song->sections[render->section].parts;
        if (render->part < PARTS_MAX && parts[render->part]) {
            play_eighth(render, &passages[render->section], parts[render->part]);
            return true;
        }
    }
    if (render->reverb.done >= tape->length) {
        return level_slice(render);
    }
    if (!tape_add_reverb(tape, &render->reverb, REVERB)) {
        close_loop(tape, (size_t)(seconds_at(song, eighths) * SAMPLE_RATE));
    }
    return true;
}
