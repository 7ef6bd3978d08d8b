#include "server/host/store/store.h"

#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <uv.h>

#include "base/check.h"
#include "base/memory.h"
#include "base/text.h"
#include "server/host/log.h"

enum { WAITING_BYTES_MAX = 16 << 20 };

typedef enum StoreChangeKind { CHANGE_ROUND, CHANGE_BAN, CHANGE_UNBAN } StoreChangeKind;

typedef struct StoreChange {
    StoreChangeKind kind;
    Ban ban;
    max_align_t round[]; /* a RoundRecord */
} StoreChange;

struct Store {
    Writer *writer;
    BanList bans; /* the caller's */

    /* The writer's, once that runs. */
    Database *database;
    bool on_disk, failing;

    uv_mutex_t mutex; /* for the leaderboards; never held across a statement */
    Leaderboard leaderboards[MODE_COUNT];
};

static bool refresh_leaderboard(Store *store, Mode mode, Error *error) {
    Leaderboard board;
    if (!database_load_leaderboard(store->database, mode, &board, error)) {
        return false;
    }
    uv_mutex_lock(&store->mutex);
    store->leaderboards[mode] = board;
    uv_mutex_unlock(&store->mutex);
    return true;
}

static bool write_round(Store *store, const RoundRecord *round, Error *error) {
    int64_t id;
    if (!database_save_round(store->database, round, &id, error)) {
        return false;
    }
    refresh_leaderboard(store, round->mode, error); /* if this fails, the next round catches up */
    if (store->on_disk) {
        LOG(LOG_INFO, "result saved", {"round", .number = id}, {"room", .text = round->room},
            {"players", .number = round->player_count});
    }
    return true;
}

static bool apply_change(Store *store, const StoreChange *change, Error *error) {
    if (change->kind == CHANGE_ROUND) {
        return write_round(store, (const RoundRecord *)change->round, error);
    }
    return change->kind == CHANGE_BAN
               ? database_save_ban(store->database, &change->ban, error)
               : database_delete_ban(store->database, change->ban.target, error);
}

static bool write_change(void *context, const void *change, size_t size) {
    (void)size;
    Store *store = context;
    Error error;
    bool written = apply_change(store, change, &error);
    if (!written && !store->failing) {
        LOG(LOG_ERROR, "cannot write to the database; play goes on, and it will be tried again",
            {"error", .text = error.text});
    }
    store->failing = !written;
    return written;
}

static void release(Store *store) {
    database_close(store->database);
    ban_list_free(&store->bans);
    uv_mutex_destroy(&store->mutex);
    free(store);
}

Store *store_open(const char *path, Error *error) {
    Store *store = memory_new(1, sizeof *store);
    CHECK(uv_mutex_init(&store->mutex) == 0);
    store->on_disk = path != NULL;
    store->database = database_open(path, error);
    bool ok = store->database != NULL &&
              database_load_bans(store->database, time(NULL), &store->bans, error);
    for (Mode mode = 0; ok && mode < MODE_COUNT; mode++) {
        ok = refresh_leaderboard(store, mode, error);
    }
    if (!ok) {
        error_prefix(error, "cannot open %.300s: ", path != NULL ? path : "a database in memory");
        release(store);
        return NULL;
    }
    store->writer = writer_create(&(WriterDef){write_change, store, WAITING_BYTES_MAX, SECONDS(1)});
    return store;
}

void store_close(Store *store) {
    if (store == NULL) {
        return;
    }
    uint32_t undone = writer_destroy(store->writer);
    if (undone > 0) {
        LOG(LOG_ERROR, "stopping with changes that could not be written to the database",
            {"changes", .number = undone});
    }
    release(store);
}

static void submit(Store *store, const StoreChange *change, size_t size) {
    if (!writer_submit(store->writer, change, size)) {
        log_write(LOG_ERROR, "too much is waiting for the database, so a change is lost", NULL, 0);
    }
}

void store_save_round(Store *store, const RoundResult *result, int64_t now, int64_t keep_since) {
    size_t bytes = sizeof(StoreChange) + sizeof(RoundRecord) +
                   (result->player_count + result->leaver_count) * sizeof(PlayerResult);
    StoreChange *change = memory_new(1, bytes);
    change->kind = CHANGE_ROUND;
    RoundRecord *round = (RoundRecord *)change->round;
    text_copy(round->room, sizeof round->room, result->room);
    round->mode = (Mode)result->rules->mode;
    round->difficulty = (Difficulty)result->rules->difficulty;
    round->ended_at = now;
    round->keep_since = keep_since;
    round->ticks = result->round.elapsed_ticks;
    round->wave = result->round.wave;
    for (uint32_t i = 0; i < result->player_count; i++) {
        round->players[round->player_count++] = result->players[i];
    }
    for (uint32_t i = 0; i < result->leaver_count; i++) {
        round->players[round->player_count++] = result->leavers[i];
    }
    submit(store, change, bytes);
    free(change);
}

Leaderboard store_leaderboard(Store *store, Mode mode) {
    CHECK(mode < MODE_COUNT);
    uv_mutex_lock(&store->mutex);
    Leaderboard board = store->leaderboards[mode];
    uv_mutex_unlock(&store->mutex);
    return board;
}

bool store_ban(Store *store, const Ban *ban) {
    if (!ban_list_put(&store->bans, ban)) {
        return false;
    }
    submit(store, &(StoreChange){.kind = CHANGE_BAN, .ban = *ban}, sizeof(StoreChange));
    return true;
}

bool store_unban(Store *store, const char *target) {
    StoreChange change = {.kind = CHANGE_UNBAN};
    text_copy(change.ban.target, sizeof change.ban.target, target);
    if (!ban_list_remove(&store->bans, change.ban.target)) {
        return false;
    }
    submit(store, &change, sizeof change);
    return true;
}

const BanList *store_bans(const Store *store) {
    return &store->bans;
}

void store_expire_bans(Store *store, int64_t now) {
    ban_list_expire(&store->bans, now);
}

StoreCounters store_counters(Store *store) {
    return writer_counters(store->writer);
}
