/* A replay that is being watched. */
#pragma once

#include "client/core/playback.h"

typedef struct OpenReplay {
    ReplaySource source;
    Playback *playback;
    Microseconds now;
} OpenReplay;

/* The error names the file. */
OpenReplay *open_replay_create(const char *place, Error *error);

/* Takes NULL. */
void open_replay_destroy(OpenReplay *replay);

const Scene *open_replay_advance(OpenReplay *replay, Microseconds elapsed);
