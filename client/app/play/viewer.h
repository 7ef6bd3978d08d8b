/* A replay file that is being watched. */
#pragma once

#include "client/core/playback.h"

typedef struct Viewer Viewer;

/* The error names the file. */
Viewer *viewer_open(const char *path, Error *error);
void viewer_close(Viewer *viewer);

const Scene *viewer_advance(Viewer *viewer, Microseconds elapsed);
Playback *viewer_playback(const Viewer *viewer);
