#include "server/host/store/store.h"

#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <uv.h>

#include "base/check.h"
#include "base/memory.h"
#include "base/text.h"
#include "os/file.h"
#include "server/host/log.h"

enum { WAITING_BYTES_MAX = 16 << 20 };

typedef enum StoreChangeKind { CHANGE_ROUND, CHANGE_BAN } StoreChangeKind;

/* A change of a ban holds only its target, and what is written is that target's state at the time.
   So a ban that is tried again cannot undo a later unban. */
typedef struct StoreChange {
    StoreChangeKind kind;
    char target[ADDRESS_TEXT_SIZE];
    max_align_t round[]; /* a RoundRecord */
} StoreChange;

struct Store {
    Writer *writer;
    char path[PATH_SIZE]; /* empty for a database in memory */

    /* The writer's, once that runs. */
    Database *database; /* NULL if it could not be opened again */
    bool failing[CHANGE_BAN + 1];

    uv_mutex_t mutex; /* for all that follows; never held across a statement */
    BanList bans;     /* only the caller changes it, and so may read it without the mutex */
    UnsavedBans unsaved;
    Leaderboard leaderboards[EDITION_NEWEST][MODE_COUNT];
};

static bool is_on_disk(const Store *store) {
    return store->path[0] != '\0';
}

static bool refresh_leaderboard(Store *store, uint32_t edition, Mode mode, Error *error) {
    Leaderboard board;
    if (!database_load_leaderboard(store->database, edition, mode, &board, error)) {
        return false;
    }
    uv_mutex_lock(&store->mutex);
    store->leaderboards[edition - EDITION_FIRST][mode] = board;
    uv_mutex_unlock(&store->mutex);
    return true;
}

static bool write_round(Store *store, const RoundRecord *round, Error *error) {
    int64_t id;
    if (!database_save_round(store->database, round, &id, error)) {
        return false;
    }
    /* If this fails, the next round catches up. */
    refresh_leaderboard(store, round->edition, round->mode, error);
    if (is_on_disk(store)) {
        LOG(LOG_INFO, "result saved", {"round", .number = id}, {"room", .text = round->room},
            {"players", .number = round->player_count});
    }
    return true;
}

static bool write_ban(Store *store, const char *target, Error *error) {
    uv_mutex_lock(&store->mutex);
    const Ban *found = ban_list_get(&store->bans, target);
    Ban ban = found != NULL ? *found : (Ban){0};
    uv_mutex_unlock(&store->mutex);
    return found != NULL ? database_save_ban(store->database, &ban, error)
                         : database_delete_ban(store->database, target, error);
}

/* The operator may have made the file writable since the last failure. */
static bool reopen_if_read_only(Store *store, Error *error) {
    if (store->database != NULL && !database_is_read_only(store->database)) {
        return true;
    }
    database_close(store->database);
    store->database = database_open(store->path, error);
    return store->database != NULL;
}

static bool apply_change(Store *store, const StoreChange *change, Error *error) {
    bool in_doubt = store->failing[change->kind] || store->database == NULL;
    if ((in_doubt && !reopen_if_read_only(store, error)) ||
        !database_check_place(store->database, error)) {
        return false;
    }
    return change->kind == CHANGE_ROUND
               ? write_round(store, (const RoundRecord *)change->round, error)
               : write_ban(store, change->target, error);
}

static bool write_change(void *context, const void *job, size_t size) {
    (void)size;
    Store *store = context;
    const StoreChange *change = job;
    Error error;
    bool written = apply_change(store, change, &error);
    if (!written && !store->failing[change->kind]) {
        LOG(LOG_ERROR, "cannot write to the database; play goes on, and it will be tried again",
            {"error", .text = error.text});
    }
    store->failing[change->kind] = !written;
    if (change->kind == CHANGE_BAN && is_on_disk(store)) {
        uv_mutex_lock(&store->mutex);
        store->unsaved.count -= written;
        if (!written || store->unsaved.count == 0) {
            error_set(&store->unsaved.cause, "%s", written ? "" : error.text);
        }
        uv_mutex_unlock(&store->mutex);
    }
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
    text_copy(store->path, sizeof store->path, path != NULL ? path : "");
    store->database = database_open(path, error);
    bool ok = store->database != NULL &&
              database_load_bans(store->database, time(NULL), &store->bans, error);
    for (uint32_t edition = EDITION_FIRST; edition <= EDITION_NEWEST; edition++) {
        for (Mode mode = 0; ok && mode < MODE_COUNT; mode++) {
            ok = refresh_leaderboard(store, edition, mode, error);
        }
    }
    if (!ok) {
        error_prefix(error, "cannot open %.300s: ", path != NULL ? path : "a database in memory");
        release(store);
        return NULL;
    }
    Error problem;
    if (path == NULL) {
        error_set(&store->unsaved.cause, "the server has no data directory");
    } else if (!database_check(store->database, &problem)) {
        LOG(LOG_ERROR, "the database is read-only or damaged, so changes may not be saved",
            {"path", .text = path}, {"error", .text = problem.text});
    }
    store->writer = writer_create(&(WriterDef){write_change, store, WAITING_BYTES_MAX, SECONDS(1)});
    return store;
}

bool store_close(Store *store) {
    if (store == NULL) {
        return true;
    }
    uint32_t undone = writer_destroy(store->writer);
    if (undone > 0) {
        LOG(LOG_ERROR, "stopping with changes that could not be written to the database",
            {"changes", .number = undone});
    }
    release(store);
    return undone == 0;
}

void store_save_round(Store *store, const RoundResult *result, int64_t now, int64_t keep_since) {
    size_t bytes = sizeof(StoreChange) + sizeof(RoundRecord) +
                   (result->player_count + result->leaver_count) * sizeof(PlayerResult);
    StoreChange *change = memory_new(1, bytes);
    change->kind = CHANGE_ROUND;
    RoundRecord *round = (RoundRecord *)change->round;
    text_copy(round->room, sizeof round->room, result->room);
    round->edition = (uint32_t)result->rules->edition;
    CHECK(round->edition >= EDITION_FIRST && round->edition <= EDITION_NEWEST);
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
    if (!writer_submit(store->writer, change, bytes)) {
        log_write(LOG_ERROR, "too much is waiting for the database, so a change is lost", NULL, 0);
    }
    free(change);
}

Leaderboard store_leaderboard(Store *store, uint32_t edition, Mode mode) {
    CHECK(edition >= EDITION_FIRST && edition <= EDITION_NEWEST && mode < MODE_COUNT);
    uv_mutex_lock(&store->mutex);
    Leaderboard board = store->leaderboards[edition - EDITION_FIRST][mode];
    uv_mutex_unlock(&store->mutex);
    return board;
}

/* A NULL `ban` lifts the one on `target`. However many results wait, this change is queued. */
static void change_ban(Store *store, const char *target, const Ban *ban) {
    StoreChange change = {.kind = CHANGE_BAN};
    text_copy(change.target, sizeof change.target, target);
    uv_mutex_lock(&store->mutex);
    if (ban != NULL) {
        ban_list_put(&store->bans, ban);
    } else {
        ban_list_remove(&store->bans, change.target);
    }
    store->unsaved.count++;
    uv_mutex_unlock(&store->mutex);
    writer_insist(store->writer, &change, sizeof change);
}

bool store_ban(Store *store, const Ban *ban) {
    bool fits = store->bans.count < BANS_MAX || ban_list_get(&store->bans, ban->target) != NULL;
    if (fits) {
        change_ban(store, ban->target, ban);
    }
    return fits;
}

bool store_unban(Store *store, const char *target) {
    bool found = ban_list_get(&store->bans, target) != NULL;
    if (found) {
        change_ban(store, target, NULL);
    }
    return found;
}

UnsavedBans store_unsaved_bans(Store *store) {
    uv_mutex_lock(&store->mutex);
    UnsavedBans unsaved = store->unsaved;
    uv_mutex_unlock(&store->mutex);
    return unsaved;
}

const BanList *store_bans(const Store *store) {
    return &store->bans;
}

void store_expire_bans(Store *store, int64_t now) {
    uv_mutex_lock(&store->mutex);
    ban_list_expire(&store->bans, now);
    uv_mutex_unlock(&store->mutex);
}

StoreCounters store_counters(Store *store) {
    return writer_counters(store->writer);
}
