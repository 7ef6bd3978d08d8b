#include "os/writer.h"

#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#include "base/memory.h"
#include "os/clock.h"

/* A disk that fails slowly must not hold up the end of the program for every job. */
enum { CLOSING_PATIENCE_SECONDS = 2 };

typedef struct WriterJob {
    struct WriterJob *next;
    size_t size;
    max_align_t bytes[];
} WriterJob;

typedef struct JobQueue {
    WriterJob *first, *last;
} JobQueue;

struct Writer {
    WriterDef def;
    pthread_t thread;

    pthread_mutex_t lock; /* guards all that follows, and is never held during a job */
    pthread_cond_t changed;
    JobQueue fresh, failed;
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

static void push_job(JobQueue *queue, WriterJob *job) {
    job->next = NULL;
    *(queue->first == NULL ? &queue->first : &queue->last->next) = job;
    queue->last = job;
}

static WriterJob *pop_job(JobQueue *queue) {
    WriterJob *job = queue->first;
    queue->first = job->next;
    return job;
}

/* Called with the lock held, which it lets go of meanwhile. */
static bool write_first(Writer *writer, JobQueue *queue) {
    WriterJob *job = pop_job(queue);
    pthread_mutex_unlock(&writer->lock);
    bool written = writer->def.write(writer->def.context, job->bytes, job->size);
    pthread_mutex_lock(&writer->lock);
    writer->counters.writes += written;
    writer->counters.failures += !written;
    if (written) {
        writer->waiting_bytes -= job->size;
        writer->counters.waiting--;
        free(job);
        pthread_cond_broadcast(&writer->changed);
    } else {
        push_job(&writer->failed, job);
    }
    return written;
}

static void try_each_once_more(Writer *writer) {
    Microseconds wasted = 0;
    for (uint32_t left = writer->counters.waiting;
         left > 0 && wasted < SECONDS(CLOSING_PATIENCE_SECONDS); left--) {
        Microseconds began = clock_now();
        if (!write_first(writer, writer->fresh.first != NULL ? &writer->fresh : &writer->failed)) {
            wasted += clock_now() - began;
        }
    }
}

static void *keep_writing(void *context) {
    Writer *writer = context;
    Microseconds retry_at = 0;
    pthread_mutex_lock(&writer->lock);
    while (!writer->closing) {
        JobQueue *queue = writer->fresh.first != NULL ? &writer->fresh : &writer->failed;
        Microseconds now = clock_now();
        if (queue->first == NULL) {
            pthread_cond_wait(&writer->changed, &writer->lock);
        } else if (queue == &writer->failed && now < retry_at) {
            struct timespec deadline = deadline_after(retry_at - now);
            pthread_cond_timedwait(&writer->changed, &writer->lock, &deadline);
        } else if (!write_first(writer, queue)) {
            retry_at = clock_now() + writer->def.retry_after;
        }
    }
    try_each_once_more(writer);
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
    int failure = pthread_create(&writer->thread, NULL, keep_writing, writer);
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    if (failure != 0) {
        fprintf(stderr, "cannot start a thread: %s; raise the limit on processes or on memory\n",
                strerror(failure));
        exit(EXIT_FAILURE);
    }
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
    for (uint32_t i = 0; i < undone; i++) {
        free(pop_job(writer->fresh.first != NULL ? &writer->fresh : &writer->failed));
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
        push_job(&writer->fresh, job);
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
    while (writer->counters.waiting > 0 &&
           pthread_cond_timedwait(&writer->changed, &writer->lock, &deadline) == 0) {
    }
    bool empty = writer->counters.waiting == 0;
    pthread_mutex_unlock(&writer->lock);
    return empty;
}

WriterCounters writer_counters(Writer *writer) {
    pthread_mutex_lock(&writer->lock);
    WriterCounters counters = writer->counters;
    pthread_mutex_unlock(&writer->lock);
    return counters;
}
