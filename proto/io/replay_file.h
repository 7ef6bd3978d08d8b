/* One replay file on disk, read or written on the caller's thread. */
#pragma once

#include "proto/replay/replay.h"

/* It must stay where it is for as long as a reader uses it. */
typedef struct ReplayFile {
    int descriptor;
} ReplayFile;

/* As replay_open, with the path in the error. A file that cannot be read is REPLAY_FOREIGN.
   After REPLAY_OK, call replay_close and then replay_file_close. */
ReplayStatus replay_file_open(ReplayFile *file, const char *path, ReplayReader **reader,
                              Error *error);

/* For a caller that opens the reader itself. The error names the path. */
bool replay_file_open_source(ReplayFile *file, const char *path, ReplaySource *source,
                             Error *error);

void replay_file_close(ReplayFile *file);

/* Writes all of the bytes, or returns false with errno set. */
bool replay_file_append(ReplayFile *file, const uint8_t *bytes, size_t size);
