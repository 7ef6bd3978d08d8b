/* How a recorded round went for one person, read from the end of the file alone. */
#pragma once

#include "proto/replay/replay.h"

typedef struct ReplayOutcome {
    char name[NAME_SIZE];
    uint32_t score;
    uint32_t rank, seated; /* 0 if no person was found */
} ReplayOutcome;

/* For the person of that name, or else the best placed one, as they last stood in the final few
   seconds. It moves the reader. */
ReplayOutcome replay_outcome(ReplayReader *reader, const char *name);
