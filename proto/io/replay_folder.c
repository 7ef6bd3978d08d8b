#include "proto/io/replay_folder.h"

#include <pthread.h>
#include <stdlib.h>
#include <string.h>

#include "base/check.h"
#include "base/memory.h"
#include "base/text.h"
#include "os/writer.h"
#include "proto/io/replay_store.h"

enum { DEFAULT_QUEUE_BYTES = 64 << 20 };

typedef struct FolderRecording {
    ReplayFolder *folder;
    char title[REPLAY_TITLE_SIZE];
    time_t began;
    bool overran; /* the recorder's alone */

    /* The writing thread's alone. */
    StoredReplay stored;
    bool begun, cut_short;
} FolderRecording;

typedef enum ReplayJobType { JOB_WRITE, JOB_OVERRUN, JOB_CLOSE } ReplayJobType;

typedef struct ReplayJob {
    ReplayJobType type;
    FolderRecording *recording;
    ReplayChunk chunk; /* its bytes follow */
    uint8_t bytes[];
} ReplayJob;

struct ReplayFolder {
    ReplayStore *store; /* the writing thread's alone */
    Writer *writer;

    pthread_mutex_t lock; /* guards all that follows, and is never held over a disk access */
    bool has_problem;
    Error problem;
    ReplayFolderCounters counters;
};

/* The writing thread. */

static void cut_short(FolderRecording *recording, const char *reason) {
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

static bool store_chunk(FolderRecording *recording, const ReplayChunk *chunk, Error *error) {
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
static bool do_job(const ReplayJob *job) {
    FolderRecording *recording = job->recording;
    bool whole = !recording->cut_short;
    ReplayChunk chunk = job->chunk;
    chunk.bytes = job->bytes;
    Error error;
    if (job->type == JOB_CLOSE) {
        replay_store_end(recording->folder->store, &recording->stored);
        free(recording);
        return whole;
    }
    if (whole && job->type == JOB_OVERRUN) {
        cut_short(recording, "the disk does not keep up");
    } else if (whole && !store_chunk(recording, &chunk, &error)) {
        cut_short(recording, error.text);
    }
    return false;
}

static bool write_job(void *context, const void *job, size_t size) {
    (void)size;
    ReplayFolder *folder = context;
    bool finished = do_job(job);
    pthread_mutex_lock(&folder->lock);
    folder->counters.finished += finished;
    folder->counters.deleted = replay_store_deleted(folder->store);
    folder->counters.disk_bytes = replay_store_bytes(folder->store);
    pthread_mutex_unlock(&folder->lock);
    return true;
}

/* The recorders' thread. */

static void send_order(FolderRecording *recording, ReplayJobType type) {
    ReplayJob job = {.type = type, .recording = recording};
    writer_insist(recording->folder->writer, &job, sizeof job);
}

/* A replay with a gap could not be verified, so one that misses a chunk ends there. */
static void sink_write(void *context, const ReplayChunk *chunk) {
    FolderRecording *recording = context;
    if (recording->overran) {
        return;
    }
    ReplayJob *job = memory_new(1, sizeof *job + chunk->size);
    *job = (ReplayJob){JOB_WRITE, recording, *chunk};
    if (chunk->size > 0) {
        memcpy(job->bytes, chunk->bytes, chunk->size);
    }
    recording->overran = !writer_submit(recording->folder->writer, job, sizeof *job + chunk->size);
    free(job);
    if (recording->overran) {
        send_order(recording, JOB_OVERRUN);
    }
}

static void sink_close(void *context) {
    send_order(context, JOB_CLOSE);
}

ReplaySink replay_folder_begin(ReplayFolder *folder, const char *title) {
    FolderRecording *recording = memory_new(1, sizeof *recording);
    recording->folder = folder;
    recording->began = time(NULL);
    recording->stored.file.descriptor = -1;
    text_copy(recording->title, sizeof recording->title, title);
    return (ReplaySink){recording, sink_write, sink_close};
}

ReplayFolder *replay_folder_create(const ReplayFolderDef *def, Error *error) {
    ReplayStore *store = replay_store_open(def->path, def->disk_bytes_max, error);
    if (store == NULL) {
        return NULL;
    }
    ReplayFolder *folder = memory_new(1, sizeof *folder);
    folder->store = store;
    size_t limit = def->queue_bytes_max > 0 ? def->queue_bytes_max : DEFAULT_QUEUE_BYTES;
    folder->counters.disk_bytes = replay_store_bytes(store);
    pthread_mutex_init(&folder->lock, NULL);
    folder->writer = writer_create(&(WriterDef){write_job, folder, .waiting_bytes_max = limit});
    return folder;
}

void replay_folder_destroy(ReplayFolder *folder) {
    if (folder == NULL) {
        return;
    }
    writer_destroy(folder->writer);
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
