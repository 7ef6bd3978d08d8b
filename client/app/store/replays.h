/* The replays of the player's solo runs and of the games that they hosted. */
#pragma once

#include "client/app/store/store.h"
#include "proto/replay/replay_outcome.h"

enum { REPLAYS_LISTED_MAX = 300, LISTED_NAME_SIZE = 256 };

extern const StoredFile FOLDER_OF_REPLAYS;

/* The hosted server's data directory, which has a folder of replays of its own. */
extern const StoredFile FOLDER_OF_HOST;

typedef struct ReplayEntry {
    char name[LISTED_NAME_SIZE];
    bool hosted;
    int64_t time; /* of its last change, in seconds since 1970 */

    bool examined; /* the rest is known only after replays_examine */
    bool readable;
    uint32_t mode, difficulty, edition, seconds;
    ReplayOutcome outcome;
} ReplayEntry;

typedef struct ReplayList {
    ReplayEntry items[REPLAYS_LISTED_MAX]; /* the newest, newest first */
    uint32_t count;
} ReplayList;

void replays_list(ReplayList *list);

/* Reads only the file's first and last seconds. In a game with several people, the outcome is that
   of the one with this name. */
void replays_examine(ReplayEntry *entry, const char *player);

bool replays_place(const ReplayEntry *entry, char place[PLACE_SIZE], Error *error);
