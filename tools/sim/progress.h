/* A line on standard error that shows how far a long job is. Only a terminal gets it. */
#pragma once

#include <stdbool.h>

#include "base/microseconds.h"

typedef struct Progress {
    const char *label, *unit;
    uint32_t total;
    bool enabled, visible;
    Microseconds due_at;
} Progress;

Progress progress_begin(const char *label, uint32_t total);
void progress_update(Progress *progress, uint32_t done);

/* Clears the line, so call it before printing anything else. */
void progress_end(Progress *progress);
