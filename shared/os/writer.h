/* A queue of jobs that a thread of its own does in order, so that whoever submits them never waits
   for a disk or a pipe. Any thread may submit. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "base/microseconds.h"

typedef struct Writer Writer;

typedef struct WriterDef {
    /* Runs on the thread. A job that returns false steps aside for later ones. Such jobs are tried
       again in turn, with a pause of `retry_after` after each failure. */
    bool (*write)(void *context, const void *job, size_t size);
    void *context;
    size_t waiting_bytes_max;
    Microseconds retry_after;
} WriterDef;

typedef struct WriterCounters {
    uint64_t writes, failures, dropped;
    uint32_t waiting; /* with the job in hand */
} WriterCounters;

/* If the system gives no thread, the program says so and exits 1. */
Writer *writer_create(const WriterDef *def);

/* Gives every job a last try, and returns how many were left undone. */
uint32_t writer_destroy(Writer *writer);

/* Copies the job. False, and it counts as dropped, if more than the limit would then wait. */
bool writer_submit(Writer *writer, const void *job, size_t size);

/* For a small job that must not be lost. It ignores the limit. */
void writer_insist(Writer *writer, const void *job, size_t size);

/* Waits until nothing is left, but for no longer than `patience`. False if something is. */
bool writer_flush(Writer *writer, Microseconds patience);

WriterCounters writer_counters(Writer *writer);
