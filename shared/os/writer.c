#include "os/writer.h"

#include <pthread.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#include "base/check.h"
#include "base/memory.h"

typedef struct WriterJob {
    struct WriterJob *next;
    size_t size;
    max_align_t bytes[];
} WriterJob;

struct Writer {
    WriterDef def;
    pthread_t thread;

    pthread_mutex_t lock; /* guards all that follows, and is never held during a job */
    pthread_cond_t changed;
    WriterJob *first, *last;
    size_t waiting_bytes;
    bool closing;
    WriterCounters counters;
};

static struct timespec deadline_after(Microseconds span) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    int64_t nanoseconds = now.tv_nsec + (int64_t)span * 1000;
    return (struct timespec){now.tv_sec + nanoseconds / 1000000000, nanoseconds % 1000000000};
}

static void remove_first(Writer *writer) {
    WriterJob *job = writer->first;
    writer->first = job->next;
    writer->waiting_bytes -= job->size;
    writer->counters.waiting--;
    free(job);
}

/* Called with the lock held, which it lets go of meanwhile. */
static bool write_first(Writer *writer) {
    const WriterJob *job = writer->first;
    pthread_mutex_unlock(&writer->lock);
    bool written = writer->def.write(writer->def.context, job->bytes, job->size);
    pthread_mutex_lock(&writer->lock);
    writer->counters.writes += written;
    writer->counters.failures += !written;
    if (written) {
        remove_first(writer);
        pthread_cond_broadcast(&writer->changed);
    }
    return written;
}

static void *keep_writing(void *context) {
    Writer *writer = context;
    pthread_mutex_lock(&writer->lock);
    while (writer->first != NULL || !writer->closing) {
        if (writer->first == NULL) {
            pthread_cond_wait(&writer->changed, &writer->lock);
        } else if (!write_first(writer)) {
            if (writer->closing) {
                break;
            }
            struct timespec retry_at = deadline_after(writer->def.retry_after);
            pthread_cond_timedwait(&writer->changed, &writer->lock, &retry_at);
        }
    }
    pthread_mutex_unlock(&writer->lock);
    return NULL;
}

/* The thread takes no signals: they are the program's to handle, and a limit on the size of files
   then fails a write instead of ending the process. */
static void start_thread(Writer *writer) {
    sigset_t all;
    sigset_t before;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &before);
    CHECK(pthread_create(&writer->thread, NULL, keep_writing, writer) == 0);
    pthread_sigmask(SIG_SETMASK, &before, NULL);
}

Writer *writer_create(const WriterDef *def) {
    Writer *writer = memory_new(1, sizeof *writer);
    writer->def = *def;
    pthread_condattr_t monotonic;
    pthread_condattr_init(&monotonic);
    pthread_condattr_setclock(&monotonic, CLOCK_MONOTONIC);
    pthread_cond_init(&writer->changed, &monotonic);
    pthread_condattr_destroy(&monotonic);
    pthread_mutex_init(&writer->lock, NULL);
    start_thread(writer);
    return writer;
}

uint32_t writer_destroy(Writer *writer) {
    pthread_mutex_lock(&writer->lock);
    writer->closing = true;
    pthread_cond_broadcast(&writer->changed);
    pthread_mutex_unlock(&writer->lock);
    pthread_join(writer->thread, NULL);

    uint32_t undone = writer->counters.waiting;
    while (writer->first != NULL) {
        remove_first(writer);
    }
    pthread_cond_destroy(&writer->changed);
    pthread_mutex_destroy(&writer->lock);
    free(writer);
    return undone;
}

static bool enqueue(Writer *writer, const void *bytes, size_t size, size_t limit) {
    WriterJob *job = memory_new(1, sizeof *job + size);
    job->size = size;
    memcpy(job->bytes, bytes, size);
    pthread_mutex_lock(&writer->lock);
    bool fits = writer->waiting_bytes + size <= limit;
    if (fits) {
        *(writer->first == NULL ? &writer->first : &writer->last->next) = job;
        writer->last = job;
        writer->waiting_bytes += size;
        writer->counters.waiting++;
        pthread_cond_broadcast(&writer->changed);
    } else {
        writer->counters.dropped++;
        free(job);
    }
    pthread_mutex_unlock(&writer->lock);
    return fits;
}

bool writer_submit(Writer *writer, const void *job, size_t size) {
    return enqueue(writer, job, size, writer->def.waiting_bytes_max);
}

void writer_insist(Writer *writer, const void *job, size_t size) {
    enqueue(writer, job, size, SIZE_MAX);
}

bool writer_flush(Writer *writer, Microseconds patience) {
    struct timespec deadline = deadline_after(patience);
    pthread_mutex_lock(&writer->lock);
    while (writer->first != NULL &&
           pthread_cond_timedwait(&writer->changed, &writer->lock, &deadline) == 0) {
    }
    bool empty = writer->first == NULL;
    pthread_mutex_unlock(&writer->lock);
    return empty;
}

WriterCounters writer_counters(Writer *writer) {
    pthread_mutex_lock(&writer->lock);
    WriterCounters counters = writer->counters;
    pthread_mutex_unlock(&writer->lock);
    return counters;
}
