/* A replay recorded into memory. */
#pragma once

#include "tools/sim/scenario.h"

enum { TAPE_CHUNKS_MAX = 64 };

typedef struct Tape {
    uint8_t *bytes;
    uint32_t size, capacity;
    uint32_t chunk_ends[TAPE_CHUNKS_MAX], frames_by[TAPE_CHUNKS_MAX], chunk_count;
    bool closed;
} Tape;

ReplaySink tape_sink(Tape *tape);

Scenario scenario_of(const char *text);
ScriptedMatch *match_of(const Scenario *scenario);

/* Plays the whole scenario into the sink, and closes that. */
void record_scenario(const char *text, ReplaySink sink);

/* Reads as far as it can, and returns why it stopped. */
ReplayStatus read_through(ReplaySource source, uint32_t *frames, Error *error);
