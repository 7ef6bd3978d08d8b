/* Some ticks of a replay as a scenario, for people to read and edit: the world in which they start,
   what each player did in them, and what came of it. */
#pragma once

#include "tools/sim/markup.h"
#include "tools/sim/recording.h"
#include "tools/sim/rerun.h"

typedef struct ExcerptFiles {
    TextBuffer scenario;
    Recording *world; /* as tools/sim/world_file.h reads it */
    uint64_t last_hash;
} ExcerptFiles;

/* The replay must be of this build's rules revision, and have those ticks. `world_name` is how the
   scenario will find its world. False if the replay is damaged, or if this build plays it
   differently. On success, call excerpt_free. */
bool excerpt_make(ExcerptFiles *files, ReplayReader *reader, TickSpan span, const char *world_name,
                  Error *error);
void excerpt_free(ExcerptFiles *files);
