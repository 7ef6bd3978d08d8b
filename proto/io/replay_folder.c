#include "proto/io/replay_folder.h"

#include <pthread.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>

#include "base/check.h"
#include "base/memory.h"
#include "base/text.h"
#include "proto/io/replay_store.h"

enum { DEFAULT_QUEUE_BYTES = 64 << 20 };

typedef struct Recording {
    ReplayFolder *folder;
    char title[REPLAY_TITLE_SIZE];
    time_t began;
    bool overran; /* the recorder's alone */

    /* The writing thread's alone. */
    StoredReplay stored;
    bool begun, cut_short;
} Recording;

typedef enum JobType { JOB_WRITE, JOB_OVERRUN, JOB_CLOSE } JobType;

typedef struct Job {
    struct Job *next;
    JobType type;
    Recording *recording;
    ReplayChunk chunk;
    uint8_t bytes[];
} Job;

struct ReplayFolder {
    ReplayStore *store; /* the writing thread's alone */
    size_t queue_bytes_max;
    pthread_t thread;
    pthread_cond_t wake;

    pthread_mutex_t lock; /* guards all that follows, and is never held over a disk access */
    Job *first, *last;
    size_t queue_bytes;
    bool stopping;
    bool has_problem;
    Error problem;
    ReplayFolderCounters counters;
};

/* The writing thread. */

static void cut_short(Recording *recording, const char *reason) {
    ReplayFolder *folder = recording->folder;
    recording->cut_short = true;
    replay_store_end(folder->store, &recording->stored);
    pthread_mutex_lock(&folder->lock);
    error_set(&folder->problem, "the replay %s is cut short: %s",
              recording->begun ? recording->stored.name : recording->title, reason);
    folder->has_problem = true;
    folder->counters.cut_short++;
    pthread_mutex_unlock(&folder->lock);
}

static bool store_chunk(Recording *recording, const ReplayChunk *chunk, Error *error) {
    ReplayStore *store = recording->folder->store;
    if (!recording->begun) {
        recording->begun = true;
        if (!replay_store_begin(store, &recording->stored, recording->began, recording->title,
                                error)) {
            return false;
        }
    }
    size_t size;
    uint8_t *bytes = replay_chunk_pack(chunk, &size);
    bool stored = replay_store_append(store, &recording->stored, bytes, size, error);
    free(bytes);
    return stored &&
           (chunk->frame_count == 0 || replay_store_publish(store, &recording->stored, error));
}

/* Returns whether it finished a whole replay. */
static bool do_job(const Job *job) {
    Recording *recording = job->recording;
    bool whole = !recording->cut_short;
    Error error;
    if (job->type == JOB_CLOSE) {
        replay_store_end(recording->folder->store, &recording->stored);
        free(recording);
        return whole;
    }
    if (whole && job->type == JOB_OVERRUN) {
        cut_short(recording, "the disk does not keep up");
    } else if (whole && !store_chunk(recording, &job->chunk, &error)) {
        cut_short(recording, error.text);
    }
    return false;
}

/* NULL once the folder is stopping and nothing is left. */
static Job *wait_for_job(ReplayFolder *folder) {
    pthread_mutex_lock(&folder->lock);
    while (folder->first == NULL && !folder->stopping) {
        pthread_cond_wait(&folder->wake, &folder->lock);
    }
    Job *job = folder->first;
    folder->first = job != NULL ? job->next : NULL;
    pthread_mutex_unlock(&folder->lock);
    return job;
}

static void *work(void *context) {
    ReplayFolder *folder = context;
    for (Job *job; (job = wait_for_job(folder)) != NULL; free(job)) {
        bool finished = do_job(job);
        pthread_mutex_lock(&folder->lock);
        folder->queue_bytes -= job->chunk.size;
        folder->counters.finished += finished;
        folder->counters.deleted = replay_store_deleted(folder->store);
        folder->counters.disk_bytes = replay_store_bytes(folder->store);
        pthread_mutex_unlock(&folder->lock);
    }
    return NULL;
}

/* The recorders' thread. */

static void enqueue(Recording *recording, JobType type, const ReplayChunk *chunk) {
    Job *job = memory_new(1, sizeof *job + chunk->size);
    job->type = type;
    job->recording = recording;
    job->chunk = *chunk;
    job->chunk.bytes = job->bytes;
    if (chunk->size > 0) {
        memcpy(job->bytes, chunk->bytes, chunk->size);
    }
    ReplayFolder *folder = recording->folder;
    pthread_mutex_lock(&folder->lock);
    *(folder->first == NULL ? &folder->first : &folder->last->next) = job;
    folder->last = job;
    folder->queue_bytes += chunk->size;
    pthread_cond_signal(&folder->wake);
    pthread_mutex_unlock(&folder->lock);
}

static bool has_room_for(ReplayFolder *folder, size_t size) {
    pthread_mutex_lock(&folder->lock);
    bool fits = folder->queue_bytes + size <= folder->queue_bytes_max;
    pthread_mutex_unlock(&folder->lock);
    return fits;
}

/* A replay with a gap could not be verified, so one that misses a chunk ends there. */
static void sink_write(void *context, const ReplayChunk *chunk) {
    Recording *recording = context;
    if (recording->overran) {
        return;
    }
    recording->overran = !has_room_for(recording->folder, chunk->size);
    if (recording->overran) {
        enqueue(recording, JOB_OVERRUN, &(ReplayChunk){0});
    } else {
        enqueue(recording, JOB_WRITE, chunk);
    }
}

static void sink_close(void *context) {
    enqueue(context, JOB_CLOSE, &(ReplayChunk){0});
}

ReplaySink replay_folder_begin(ReplayFolder *folder, const char *title) {
    Recording *recording = memory_new(1, sizeof *recording);
    recording->folder = folder;
    recording->began = time(NULL);
    recording->stored.file.descriptor = -1;
    text_copy(recording->title, sizeof recording->title, title);
    return (ReplaySink){recording, sink_write, sink_close};
}

/* The thread takes no signals: they are the program's to handle, and a limit on the size of files
   then fails a write instead of ending the process. */
static void start_thread(ReplayFolder *folder) {
    sigset_t all;
    sigset_t before;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &before);
    CHECK(pthread_create(&folder->thread, NULL, work, folder) == 0);
    pthread_sigmask(SIG_SETMASK, &before, NULL);
}

ReplayFolder *replay_folder_create(const ReplayFolderDef *def, Error *error) {
    ReplayStore *store = replay_store_open(def->path, def->disk_bytes_max, error);
    if (store == NULL) {
        return NULL;
    }
    ReplayFolder *folder = memory_new(1, sizeof *folder);
    folder->store = store;
    folder->queue_bytes_max = def->queue_bytes_max > 0 ? def->queue_bytes_max : DEFAULT_QUEUE_BYTES;
    folder->counters.disk_bytes = replay_store_bytes(store);
    pthread_mutex_init(&folder->lock, NULL);
    pthread_cond_init(&folder->wake, NULL);
    start_thread(folder);
    return folder;
}

void replay_folder_destroy(ReplayFolder *folder) {
    if (folder == NULL) {
        return;
    }
    pthread_mutex_lock(&folder->lock);
    folder->stopping = true;
    pthread_cond_signal(&folder->wake);
    pthread_mutex_unlock(&folder->lock);
    pthread_join(folder->thread, NULL);
    pthread_cond_destroy(&folder->wake);
    pthread_mutex_destroy(&folder->lock);
    replay_store_close(folder->store);
    free(folder);
}

bool replay_folder_take_problem(ReplayFolder *folder, Error *problem) {
    pthread_mutex_lock(&folder->lock);
    bool has_problem = folder->has_problem;
    if (has_problem) {
        *problem = folder->problem;
    }
    folder->has_problem = false;
    pthread_mutex_unlock(&folder->lock);
    return has_problem;
}

ReplayFolderCounters replay_folder_counters(ReplayFolder *folder) {
    pthread_mutex_lock(&folder->lock);
    ReplayFolderCounters counters = folder->counters;
    pthread_mutex_unlock(&folder->lock);
    return counters;
}
