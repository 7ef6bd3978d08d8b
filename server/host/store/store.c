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

enum { WAITING_BYTES_MAX = 16 << 20, VISITS_WAITING_MAX = 10 * SEEN_MAX };

typedef enum StoreChangeKind {
    CHANGE_ROUND,
    CHANGE_LISTING,
    CHANGE_VISITS,
    CHANGE_TASK
} StoreChangeKind;

/* A change of a listing holds only its target, and what is written is that target's state at the
   time. So a ban that is tried again cannot undo a later unban. */
typedef struct StoreChange {
    StoreChangeKind kind;
    ListKind list;
    char target[RANGE_TEXT_SIZE];
    StoreTask task;
    void *context;
    max_align_t round[]; /* a RoundRecord */
} StoreChange;

/* Visits come in crowds, so one change stands for all that wait, and they are written together. */
typedef struct WaitingVisits {
    char (*targets)[RANGE_TEXT_SIZE];
    uint32_t count, capacity;
} WaitingVisits;

struct Store {
    Writer *writer;
    char path[PATH_SIZE]; /* empty for a database in memory */

    StoreWatcher watcher;
    void *watcher_context;

    /* The writer's, once that runs. */
    Database *database; /* NULL if it could not be opened again */
    bool failing[CHANGE_TASK + 1];

    uv_mutex_t mutex; /* for all that follows; never held across a statement */

    /* Only the caller changes these, and so may read them without the mutex. */
    Listings lists[LIST_KIND_COUNT];
    UnsavedListings unsaved;
    WaitingVisits visits;
    Leaderboard leaderboards[EDITION_NEWEST][MODE_COUNT];
};

static bool is_on_disk(const Store *store) {
    return store->path[0] != '\0';
}

static bool is_shared(ListKind kind) {
    return (int)kind < SHARED_LIST_COUNT;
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

static bool refresh_leaderboards(Store *store, Error *error) {
    bool ok = true;
    for (uint32_t edition = EDITION_FIRST; edition <= EDITION_NEWEST; edition++) {
        for (Mode mode = 0; ok && mode < MODE_COUNT; mode++) {
            ok = refresh_leaderboard(store, edition, mode, error);
        }
    }
    return ok;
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

static bool write_listing(Store *store, ListKind kind, const char *target, Error *error) {
    uv_mutex_lock(&store->mutex);
    const Listing *found = listings_get(&store->lists[kind], target);
    Listing listing = found != NULL ? *found : (Listing){0};
    uv_mutex_unlock(&store->mutex);
    bool written = database_save_listing(store->database, kind, target,
                                         found != NULL ? &listing : NULL, error);
    if (written && kind == LIST_BANS) {
        refresh_leaderboards(store, error);
    }
    return written;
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

static bool is_usable(Store *store, StoreChangeKind kind, Error *error) {
    bool in_doubt = store->failing[kind] || store->database == NULL;
    return (!in_doubt || reopen_if_read_only(store, error)) &&
           database_check_place(store->database, error);
}

static bool apply_change(Store *store, const StoreChange *change, Error *error) {
    return is_usable(store, change->kind, error) &&
           (change->kind == CHANGE_ROUND
                ? write_round(store, (const RoundRecord *)change->round, error)
                : write_listing(store, change->list, change->target, error));
}

/* One that cannot be written is in memory, and is written again at their next visit. */
static void write_visits(Store *store) {
    uv_mutex_lock(&store->mutex);
    WaitingVisits visits = store->visits;
    store->visits = (WaitingVisits){0};
    uv_mutex_unlock(&store->mutex);
    Error error;
    if (is_usable(store, CHANGE_LISTING, &error)) {
        bool ok = database_begin_visits(store->database, &error);
        for (uint32_t i = 0; ok && i < visits.count; i++) {
            ok = write_listing(store, LIST_SEEN, visits.targets[i], &error);
        }
        database_end_visits(store->database, ok);
    }
    free(visits.targets);
}

static void run_task(Store *store, const StoreChange *change) {
    Error error = {""};
    bool usable = is_usable(store, change->kind, &error);
    change->task(usable ? store->database : NULL, &error, change->context);
    if (usable) {
        refresh_leaderboards(store, &error);
    }
}

static bool write_change(void *context, const void *job, size_t size) {
    (void)size;
    Store *store = context;
    const StoreChange *change = job;
    if (change->kind == CHANGE_TASK) {
        run_task(store, change);
        return true;
    }
    if (change->kind == CHANGE_VISITS) {
        write_visits(store);
        return true;
    }
    Error error;
    bool written = apply_change(store, change, &error);
    if (!written && !store->failing[change->kind]) {
        LOG(LOG_ERROR, "cannot write to the database; play goes on, and it will be tried again",
            {"error", .text = error.text});
    }
    store->failing[change->kind] = !written;
    if (change->kind == CHANGE_LISTING && is_on_disk(store)) {
        uv_mutex_lock(&store->mutex);
        store->unsaved.count -= written && is_shared(change->list);
        if (!written || store->unsaved.count == 0) {
            error_set(&store->unsaved.cause, "%s", written ? "" : error.text);
        }
        uv_mutex_unlock(&store->mutex);
    }
    return written;
}

static void release(Store *store) {
    database_close(store->database);
    for (ListKind kind = 0; kind < LIST_KIND_COUNT; kind++) {
        listings_free(&store->lists[kind]);
    }
    uv_mutex_destroy(&store->mutex);
    free(store);
}

Store *store_open(const char *path, Error *error) {
    Store *store = memory_new(1, sizeof *store);
    CHECK(uv_mutex_init(&store->mutex) == 0);
    text_copy(store->path, sizeof store->path, path != NULL ? path : "");
    store->database = database_open(path, error);
    bool ok = store->database != NULL && refresh_leaderboards(store, error);
    for (ListKind kind = 0; ok && kind < LIST_KIND_COUNT; kind++) {
        ok = database_load_listings(store->database, kind, time(NULL), &store->lists[kind], error);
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
    RoundRecord *round = round_record_of(result, now);
    round->keep_since = keep_since;
    size_t round_bytes = sizeof *round + round->player_count * sizeof(PlayerResult);
    size_t bytes = sizeof(StoreChange) + round_bytes;
    StoreChange *change = memory_new(1, bytes);
    change->kind = CHANGE_ROUND;
    memcpy(change->round, round, round_bytes);
    free(round);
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
    uint32_t kept = 0;
    for (uint32_t i = 0; i < board.count && kept < LEADERBOARD_MAX; i++) {
        char identity[FINGERPRINT_TEXT_SIZE];
        const Listing *ban = listings_get(&store->lists[LIST_BANS],
                                          key_fingerprint(&board.entries[i].identity, identity));
        if (ban == NULL || !listing_is_in_force(ban, time(NULL))) {
            board.entries[kept++] = board.entries[i];
        }
    }
    board.count = kept;
    return board;
}

static void drop_from(Leaderboard *board, const char *identity) {
    uint32_t kept = 0;
    for (uint32_t i = 0; i < board->count; i++) {
        char text[FINGERPRINT_TEXT_SIZE];
        if (strcmp(key_fingerprint(&board->entries[i].identity, text), identity) != 0) {
            board->entries[kept++] = board->entries[i];
        }
    }
    board->count = kept;
}

void store_drop_leader(Store *store, const char *identity) {
    uv_mutex_lock(&store->mutex);
    for (uint32_t edition = 0; edition < EDITION_NEWEST; edition++) {
        for (Mode mode = 0; mode < MODE_COUNT; mode++) {
            drop_from(&store->leaderboards[edition][mode], identity);
        }
    }
    uv_mutex_unlock(&store->mutex);
}

static void queue_visit(Store *store, const char target[RANGE_TEXT_SIZE]) {
    WaitingVisits *visits = &store->visits;
    uv_mutex_lock(&store->mutex);
    bool is_first = visits->count == 0;
    if (visits->count < VISITS_WAITING_MAX) {
        visits->targets =
            memory_reserve(visits->targets, &visits->capacity, visits->count + 1, RANGE_TEXT_SIZE);
        memcpy(visits->targets[visits->count++], target, RANGE_TEXT_SIZE);
    }
    uv_mutex_unlock(&store->mutex);
    if (is_first) {
        writer_insist(store->writer, &(StoreChange){.kind = CHANGE_VISITS}, sizeof(StoreChange));
    }
}

/* A NULL `listing` removes the one on `target`. However many results wait, an operator's change is
   queued. */
static void change_listing(Store *store, ListKind kind, const char *target,
                           const Listing *listing) {
    StoreChange change = {.kind = CHANGE_LISTING, .list = kind};
    text_copy(change.target, sizeof change.target, target);
    if (store->watcher != NULL && is_shared(kind)) {
        store->watcher(store->watcher_context, kind, change.target, listing);
    }
    uv_mutex_lock(&store->mutex);
    if (listing != NULL) {
        listings_put(&store->lists[kind], listing);
    } else {
        listings_remove(&store->lists[kind], change.target);
    }
    store->unsaved.count += is_shared(kind);
    uv_mutex_unlock(&store->mutex);
    if (kind == LIST_SEEN) {
        queue_visit(store, change.target);
    } else {
        writer_insist(store->writer, &change, sizeof change);
    }
}

bool store_put(Store *store, ListKind kind, const Listing *listing) {
    Listings *list = &store->lists[kind];
    bool is_new = listings_get(list, listing->target) == NULL;
    if (is_new && kind == LIST_SEEN && list->count >= SEEN_MAX) {
        change_listing(store, kind, listings_oldest(list)->target, NULL);
    }
    bool fits = !is_new || kind == LIST_LEDGER || list->count < LISTINGS_MAX;
    if (fits) {
        change_listing(store, kind, listing->target, listing);
    }
    return fits;
}

bool store_remove(Store *store, ListKind kind, const char *target) {
    bool found = listings_get(&store->lists[kind], target) != NULL;
    if (found) {
        change_listing(store, kind, target, NULL);
    }
    return found;
}

void store_watch(Store *store, StoreWatcher watcher, void *context) {
    store->watcher = watcher;
    store->watcher_context = context;
}

UnsavedListings store_unsaved(Store *store) {
    uv_mutex_lock(&store->mutex);
    UnsavedListings unsaved = store->unsaved;
    uv_mutex_unlock(&store->mutex);
    return unsaved;
}

const Listings *store_listings(const Store *store, ListKind kind) {
    return &store->lists[kind];
}

void store_expire(Store *store, int64_t now, int64_t seen_since) {
    uv_mutex_lock(&store->mutex);
    listings_expire(&store->lists[LIST_BANS], now);
    listings_expire(&store->lists[LIST_MUTES], now);
    uv_mutex_unlock(&store->mutex);
    const Listings *seen = &store->lists[LIST_SEEN];
    for (uint32_t i = seen->count; i-- > 0;) {
        if (seen->items[i]->created_at < seen_since) {
            change_listing(store, LIST_SEEN, seen->items[i]->target, NULL);
        }
    }
}

void store_run(Store *store, StoreTask task, void *context) {
    StoreChange change = {.kind = CHANGE_TASK, .task = task, .context = context};
    writer_insist(store->writer, &change, sizeof change);
}

typedef struct AwaitedTask {
    StoreTask task;
    void *context;
    uv_sem_t done;
} AwaitedTask;

static void run_awaited(Database *database, const Error *error, void *context) {
    AwaitedTask *awaited = context;
    awaited->task(database, error, awaited->context);
    uv_sem_post(&awaited->done);
}

void store_run_and_wait(Store *store, StoreTask task, void *context) {
    AwaitedTask awaited = {.task = task, .context = context};
    CHECK(uv_sem_init(&awaited.done, 0) == 0);
    store_run(store, run_awaited, &awaited);
    uv_sem_wait(&awaited.done);
    uv_sem_destroy(&awaited.done);
}

StoreCounters store_counters(Store *store) {
    return writer_counters(store->writer);
}
