/* The replay of a scripted match, written to a file as it goes or gathered in memory. */
#pragma once

#include "scenario/scripted_match.h"

typedef struct RecordingDef {
    const char *path; /* NULL to gather it in memory */
    const char *title;
    uint64_t seed;
    bool save_every_tick;
    Cast cast; /* it must outlast the recording */
} RecordingDef;

typedef struct Recording Recording;

/* Records the world as it stands. NULL, with the reason, if the file cannot be made. */
Recording *recording_begin(const RecordingDef *def, World *world, Error *error);
void recording_destroy(Recording *recording);

/* Call after every step. */
void recording_add(Recording *recording, World *world, Step step);

/* Call once, before destroying it. */
void recording_finish(Recording *recording, World *world);

/* False, with the reason, once a write has failed. */
bool recording_check(const Recording *recording, Error *error);

/* What has been gathered in memory, once it is finished. */
ReplayBytes recording_bytes(const Recording *recording);
