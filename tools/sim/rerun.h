/* Goes through a replay, and runs its commands again if it is of this build's rules revision. */
#pragma once

#include "proto/snapshot/snapshot.h"
#include "tools/sim/names.h"

typedef struct Rerun {
    ReplayReader *reader;
    Names names;
    bool simulates;

    /* As of the last rerun_next. */
    const ReplayFrame *frame;
    const View *view; /* the newest that the stream has given */
    World *world;     /* NULL unless it simulates */
    Events events;    /* the simulation's */

    SnapshotDecoder *decoder;
    bool skips_stream; /* the caller may set this if it needs no `view` */
} Rerun;

/* The reader stays the caller's, and must be at its first frame. */
Rerun rerun_begin(ReplayReader *reader);
void rerun_end(Rerun *rerun);

/* As replay_next. A stream or a first world that makes no sense is REPLAY_DAMAGED too. */
ReplayStatus rerun_next(Rerun *rerun, Error *error);

/* Goes to the frame of that tick, which the replay must have, by way of the last saved world
   before it. That takes at most ten seconds of the match, however long the replay is. */
ReplayStatus rerun_seek(Rerun *rerun, Tick tick, Error *error);

/* Both ticks are included. */
typedef struct TickSpan {
    Tick from, to;
} TickSpan;
