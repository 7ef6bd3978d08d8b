#include "server/host/store/store.h"

#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <uv.h>

#include "base/check.h"
#include "base/memory.h"
#include "base/text.h"
#include "server/host/log.h"

enum { WAITING_BYTES_MAX = 16 << 20, RETRY_NS = 1000 * 1000 * 1000 };

typedef enum JobKind { JOB_ROUND, JOB_BAN, JOB_UNBAN } JobKind;

typedef struct Job {
    struct Job *next;
    JobKind kind;
    size_t bytes;
    RoundRecord *round;
    Ban ban;
} Job;

struct Store {
    Database *database; /* the thread's, once that runs */
    bool on_disk;
    BanList bans; /* the caller's */
    uv_thread_t thread;

    uv_mutex_t mutex; /* for the rest; never held across a statement */
    uv_cond_t changed;
    Job *first, *last;
    size_t waiting_bytes;
    bool closing;
    StoreCounters counters;
    Leaderboard leaderboards[MODE_COUNT];
};

static void free_job(Job *job) {
    free(job->round);
    free(job);
}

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

static bool write_job(Store *store, const Job *job, Error *error) {
    if (job->kind == JOB_ROUND) {
        return write_round(store, job->round, error);
    }
    return job->kind == JOB_BAN ? database_save_ban(store->database, &job->ban, error)
                                : database_delete_ban(store->database, job->ban.target, error);
}

static void remove_first(Store *store) {
    Job *job = store->first;
    store->first = job->next;
    store->waiting_bytes -= job->bytes;
    store->counters.waiting--;
    free_job(job);
}

/* Called with the mutex held, which it lets go of meanwhile. */
static bool write_first(Store *store, bool was_failing) {
    const Job *job = store->first;
    uv_mutex_unlock(&store->mutex);
    Error error;
    bool written = write_job(store, job, &error);
    if (!written && !was_failing) {
        LOG(LOG_ERROR, "cannot write to the database; play goes on, and it will be tried again",
            {"error", .text = error.text});
    }
    uv_mutex_lock(&store->mutex);
    store->counters.writes += written;
    store->counters.failures += !written;
    if (written) {
        remove_first(store);
    }
    return written;
}

static void keep_writing(void *context) {
    Store *store = context;
    bool failing = false;
    uv_mutex_lock(&store->mutex);
    while (store->first != NULL || !store->closing) {
        if (store->first == NULL) {
            uv_cond_wait(&store->changed, &store->mutex);
            continue;
        }
        failing = !write_first(store, failing);
        if (failing && store->closing) {
            break;
        }
        if (failing) {
            uv_cond_timedwait(&store->changed, &store->mutex, RETRY_NS);
        }
    }
    uv_mutex_unlock(&store->mutex);
}

static void release(Store *store) {
    while (store->first != NULL) {
        remove_first(store);
    }
    database_close(store->database);
    ban_list_free(&store->bans);
    uv_cond_destroy(&store->changed);
    uv_mutex_destroy(&store->mutex);
    free(store);
}

Store *store_open(const char *path, Error *error) {
    Store *store = memory_new(1, sizeof *store);
    CHECK(uv_mutex_init(&store->mutex) == 0 && uv_cond_init(&store->changed) == 0);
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
    CHECK(uv_thread_create(&store->thread, keep_writing, store) == 0);
    return store;
}

void store_close(Store *store) {
    if (store == NULL) {
        return;
    }
    uv_mutex_lock(&store->mutex);
    store->closing = true;
    uv_cond_signal(&store->changed);
    uv_mutex_unlock(&store->mutex);
    uv_thread_join(&store->thread);
    if (store->counters.waiting > 0) {
        LOG(LOG_ERROR, "stopping with changes that could not be written to the database",
            {"changes", .number = store->counters.waiting});
    }
    release(store);
}

static void submit(Store *store, Job contents) {
    Job *job = memory_new(1, sizeof *job);
    *job = contents;
    job->bytes += sizeof *job;
    uv_mutex_lock(&store->mutex);
    bool fits = store->waiting_bytes + job->bytes <= WAITING_BYTES_MAX;
    if (fits) {
        *(store->first == NULL ? &store->first : &store->last->next) = job;
        store->last = job;
        store->waiting_bytes += job->bytes;
        store->counters.waiting++;
        uv_cond_signal(&store->changed);
    }
    store->counters.dropped += !fits;
    uv_mutex_unlock(&store->mutex);
    if (!fits) {
        log_write(LOG_ERROR, "too much is waiting for the database, so a change is lost", NULL, 0);
        free_job(job);
    }
}

void store_save_round(Store *store, const RoundResult *result, int64_t now, int64_t keep_since) {
    size_t bytes =
        sizeof(RoundRecord) + (result->player_count + result->leaver_count) * sizeof(PlayerResult);
    RoundRecord *round = memory_new(1, bytes);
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
    submit(store, (Job){.kind = JOB_ROUND, .bytes = bytes, .round = round});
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
    submit(store, (Job){.kind = JOB_BAN, .ban = *ban});
    return true;
}

bool store_unban(Store *store, const char *target) {
    Job job = {.kind = JOB_UNBAN};
    text_copy(job.ban.target, sizeof job.ban.target, target);
    if (!ban_list_remove(&store->bans, job.ban.target)) {
        return false;
    }
    submit(store, job);
    return true;
}

const BanList *store_bans(const Store *store) {
    return &store->bans;
}

void store_expire_bans(Store *store, int64_t now) {
    ban_list_expire(&store->bans, now);
}

StoreCounters store_counters(Store *store) {
    uv_mutex_lock(&store->mutex);
    StoreCounters counters = store->counters;
    uv_mutex_unlock(&store->mutex);
    return counters;
}
