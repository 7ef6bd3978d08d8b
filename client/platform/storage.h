/* The player's files and replays. An error names the file and the reason. */
#pragma once

#include "base/error.h"
#include "proto/replay/replay.h"

enum { PLACE_SIZE = 4096 };

typedef enum StorageFolder { FOLDER_CONFIG, FOLDER_DATA } StorageFolder;

/* A file, or a folder of them. */
typedef struct StoredFile {
    StorageFolder folder;
    const char *name;
} StoredFile;

/* Where it is or would be, to tell the player or to open a replay. On a desktop this is a path. */
bool storage_place(StoredFile file, char place[PLACE_SIZE], Error *error);

bool storage_has(StoredFile file);

/* For the caller to free(). NULL if it cannot be read or has more than `limit` bytes. */
void *storage_read(StoredFile file, size_t limit, size_t *size, Error *error);

/* A reader, and a crash, find either the old contents or the new. */
bool storage_write(StoredFile file, const void *bytes, size_t size, Error *error);

bool storage_rename(StoredFile file, const char *new_name);
bool storage_remove(StoredFile file);

/* Draws the secret if there is none, and keeps it private. A damaged one is an error, and stays. */
bool storage_load_or_create_secret(StoredFile file, uint8_t *secret, size_t size, Error *error);

/* Visits a folder's ordinary files. `time` is that of the last change, in seconds since 1970. */
void storage_list(StoredFile folder, void (*visit)(void *context, const char *name, int64_t time),
                  void *context);

/* A replay to read: at a stored file's place, or one that the player named or dropped. */
bool storage_open_replay(const char *place, ReplaySource *source, Error *error);
void storage_close_replay(ReplaySource source);

/* True where the player cannot reach the files, as in a browser. Only then may the next four be
   called. They return at once, and tell the player themselves how it went. */
bool storage_is_hidden(void);

/* One hands the player a copy, and the other asks for a file, which arrives as if dropped. */
void storage_download_replay(const char *place);
void storage_pick_replay(void);

/* One file holds the identity, settings, progress, runs and saves. Importing asks first, and starts
 * anew. */
void storage_export_player(void);
void storage_import_player(void);

/* A folder into which replays are written in the background. The oldest make room. */
typedef struct Recordings Recordings;

Recordings *recordings_open(StoredFile folder, uint64_t bytes_max, Error *error);
ReplaySink recordings_begin(Recordings *recordings, const char *title);

/* True once, with a sentence, if a replay has been cut short since the last call. */
bool recordings_take_problem(Recordings *recordings, Error *problem);

/* For the program's exit: it may wait until all is written. Takes NULL. */
void recordings_close(Recordings *recordings);
