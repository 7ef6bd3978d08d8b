#include "tools/sim/progress.h"

#include <stdio.h>
#include <time.h>
#include <unistd.h>

static const double INTERVAL_SECONDS = 0.25;
static const char CLEAR_LINE[] = "\r\033[K";

static double now_seconds(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + (double)now.tv_nsec / 1e9;
}

Progress progress_begin(const char *label, uint32_t total) {
    return (Progress){.label = label,
                      .total = total,
                      .enabled = total > 0 && isatty(STDERR_FILENO),
                      .due_seconds = now_seconds() + INTERVAL_SECONDS};
}

void progress_update(Progress *progress, uint32_t done) {
    if (progress->enabled && now_seconds() >= progress->due_seconds) {
        fprintf(stderr, "%s%.40s: %u of %u ticks (%.0f%%)", CLEAR_LINE, progress->label, done,
                progress->total, 100.0 * done / progress->total);
        progress->visible = true;
        progress->due_seconds = now_seconds() + INTERVAL_SECONDS;
    }
}

void progress_end(Progress *progress) {
    if (progress->visible) {
        fputs(CLEAR_LINE, stderr);
    }
    progress->visible = false;
}
