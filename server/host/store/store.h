/* Results, leaderboards and bans. Reads come from memory, and a thread of its own writes, so no
   call here waits for the disk. What cannot be written is kept and tried again, and holds up
   nothing else. */
#pragma once

#include "os/writer.h"
#include "server/host/store/database.h"

/* No ban is added past this. All that the database holds are in force, however many. */
enum { BANS_MAX = 100000 };

typedef struct Store Store;

typedef WriterCounters StoreCounters;

/* This does wait. With a NULL path nothing outlasts the program, and nothing is logged as saved. */
Store *store_open(const char *path, Error *error);

/* Makes a last attempt at whatever is waiting. False if something is lost. */
bool store_close(Store *store);

/* Also deletes some of the rounds that ended before `keep_since`. Both times are Unix seconds. */
void store_save_round(Store *store, const RoundResult *result, int64_t now, int64_t keep_since);
Leaderboard store_leaderboard(Store *store, uint32_t edition, Mode mode);

/* False if there are too many bans, or none on that target. */
bool store_ban(Store *store, const Ban *ban);
bool store_unban(Store *store, const char *target);
const BanList *store_bans(const Store *store);
void store_expire_bans(Store *store, int64_t now);

/* The bans and unbans that a restart would undo. */
typedef struct UnsavedBans {
    uint32_t count;
    Error cause; /* empty unless writing them has failed */
} UnsavedBans;

UnsavedBans store_unsaved_bans(Store *store);

StoreCounters store_counters(Store *store);
