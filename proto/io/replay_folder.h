/* A folder of replays that a thread of its own compresses and writes, so that no tick waits for
   the disk. All calls, those to its sinks too, come from one other thread. */
#pragma once

#include "proto/replay/replay.h"

typedef struct ReplayFolder ReplayFolder;

typedef struct ReplayFolderDef {
    const char *path; /* made if it is missing, though not its parents */

    /* For all the replays that were recorded here, by earlier runs too. The oldest finished ones
       go first, and if that is not enough, one in progress is cut short. */
    uint64_t disk_bytes_max;

    /* The most that may wait for the disk, or 0 for 64 MB. A replay that overruns is cut short. */
    size_t queue_bytes_max;
} ReplayFolderDef;

typedef struct ReplayFolderCounters {
    uint64_t finished, cut_short, deleted; /* replays */
    uint64_t disk_bytes;                   /* now */
} ReplayFolderCounters;

/* NULL, with the reason, if the folder cannot be made or written to. */
ReplayFolder *replay_folder_create(const ReplayFolderDef *def, Error *error);

/* Waits until everything is written. Every sink must have been closed. */
void replay_folder_destroy(ReplayFolder *folder);

/* The sink for a new file such as 20260131-174502-TITLE.rsr, named by the time in UTC. It
   appears with its first chunk of frames. Whatever goes wrong with it later, what was written stays
   readable and the recorder need not know. */
ReplaySink replay_folder_begin(ReplayFolder *folder, const char *title);

/* True once, with a sentence for the log, if a replay has been cut short since the last call. */
bool replay_folder_take_problem(ReplayFolder *folder, Error *problem);

ReplayFolderCounters replay_folder_counters(ReplayFolder *folder);
