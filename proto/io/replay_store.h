/* The files of a replay folder, kept within their share of the disk. Every call may block. */
#pragma once

#include <time.h>

#include "proto/io/replay_file.h"

enum { REPLAY_NAME_SIZE = 80 };

typedef struct ReplayStore ReplayStore;

/* NULL, with the reason, if the folder cannot be made or written to. */
ReplayStore *replay_store_open(const char *path, uint64_t bytes_max, Error *error);
void replay_store_close(ReplayStore *store);

/* One file in progress, which no program deletes to make room. It starts as zeros. */
typedef struct StoredReplay {
    char name[REPLAY_NAME_SIZE];
    ReplayFile file;
    uint64_t size;
    bool published;
} StoredReplay;

/* Makes a new file, named by the time and what is safe of the title. The errors of these three
   give the reason alone. End the replay whatever they return. */
bool replay_store_begin(ReplayStore *store, StoredReplay *replay, time_t when, const char *title,
                        Error *error);
bool replay_store_append(ReplayStore *store, StoredReplay *replay, const uint8_t *bytes,
                         size_t size, Error *error);

/* Until this, the file's name ends in .part, and it goes if the replay or the program ends. So
   every replay in the folder has something to show. Harmless the second time. */
bool replay_store_publish(ReplayStore *store, StoredReplay *replay, Error *error);

/* Harmless for a replay that has already ended. */
void replay_store_end(ReplayStore *store, StoredReplay *replay);

uint64_t replay_store_bytes(const ReplayStore *store);
uint64_t replay_store_deleted(const ReplayStore *store);
