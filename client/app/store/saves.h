/* Solo runs that were saved on quitting: one for each mode, in MODE.save.

   The file is the 8 bytes "RSNKSAVE", then 32-bit little-endian words: the format, and the run's
   mode, difficulty, bots, score, length, wave, seconds, time and edition. Format 1 lacks the
   edition, which is 1. The server's own bytes follow, and last comes the XXH64 of everything before
   it. */
#pragma once

#include "client/app/store/runs.h"

typedef struct Save {
    RunSummary summary;
    uint8_t *bytes; /* for server_restore_run; NULL if there is no save */
    size_t size;
} Save;

bool save_write(Notices *notices, const Save *save);

/* The caller frees the bytes. A file that cannot be used is set aside. */
Save save_read(Notices *notices, Mode mode);

/* Tells one save from another. */
uint64_t save_hash(const uint8_t *bytes, size_t size);

/* For a save whose bytes the server refuses. */
void save_set_aside(Notices *notices, Mode mode, const Error *why);

void save_remove(Notices *notices, Mode mode);
