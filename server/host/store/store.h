/* Results, leaderboards and listings. Reads come from memory, and a thread of its own writes, so no
   call here waits for the disk. What cannot be written is kept and tried again, and holds up
   nothing else. */
#pragma once

#include "os/writer.h"
#include "server/host/store/database.h"

/* Nothing is added to a list past the first, though all that the database holds are in force. Past
   the second, whoever was seen longest ago is forgotten. */
enum { LISTINGS_MAX = 100000, SEEN_MAX = 10000 };

typedef struct Store Store;

typedef WriterCounters StoreCounters;

/* This does wait. With a NULL path nothing outlasts the program, and nothing is logged as saved. */
Store *store_open(const char *path, Error *error);

/* Makes a last attempt at whatever is waiting. False if something is lost. */
bool store_close(Store *store);

/* Also deletes some of the rounds that ended before `keep_since`. Both times are Unix seconds. */
void store_save_round(Store *store, const RoundResult *result, int64_t now, int64_t keep_since);

/* At most LEADERBOARD_MAX, and nobody who is banned. */
Leaderboard store_leaderboard(Store *store, uint32_t edition, Mode mode);

/* False if the list is full, or has nothing on that target. */
bool store_put(Store *store, ListKind kind, const Listing *listing);
bool store_remove(Store *store, ListKind kind, const char *target);
const Listings *store_listings(const Store *store, ListKind kind);

/* The watcher hears of each change to a shared list, just before it is made. A NULL `listing` is a
   removal. One that expires is no change. */
typedef void (*StoreWatcher)(void *context, ListKind kind, const char *target,
                             const Listing *listing);
void store_watch(Store *store, StoreWatcher watcher, void *context);

/* Drops the bans and mutes that have run out, and whoever was last seen before `seen_since`. */
void store_expire(Store *store, int64_t now, int64_t seen_since);

/* Takes an identity off the leaderboards in memory, until the database is read again. */
void store_drop_leader(Store *store, const char *identity);

/* Runs on the store's thread, after all changes so far have been tried. The database is NULL if it
   cannot be used, and then `error` says why. */
typedef void (*StoreTask)(Database *database, const Error *error, void *context);
void store_run(Store *store, StoreTask task, void *context);

/* This does wait, so it is for a program's start. */
void store_run_and_wait(Store *store, StoreTask task, void *context);

/* The changes of bans, mutes and roles that a restart would undo. */
typedef struct UnsavedListings {
    uint32_t count;
    Error cause; /* empty unless writing them has failed */
} UnsavedListings;

UnsavedListings store_unsaved(Store *store);

StoreCounters store_counters(Store *store);
