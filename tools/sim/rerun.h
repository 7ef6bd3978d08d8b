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

/* Reads a flag's value as a tick of the replay, whose range the error gives. */
bool replay_parse_tick(const ReplayInfo *info, const char *flag, const char *text, Tick *tick,
                       Error *error);

/* The same for --from and --to, which default to the replay's ends if they are NULL. */
typedef struct TickSpan {
    Tick from, to;
} TickSpan;

bool replay_parse_span(const ReplayInfo *info, const char *from, const char *to, TickSpan *span,
                       Error *error);

/* The exit status for a replay that cannot be opened or read on. */
int exit_status_of(ReplayStatus status);

/* Opens a replay for the length of the call, and returns the call's exit status. If it cannot be
   opened, that is reported under the command's name. */
typedef int ReplayUser(const char *path, ReplayReader *reader, void *context);
int replay_use(const char *command, const char *path, ReplayUser *use, void *context);
