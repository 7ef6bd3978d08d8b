#include "tools/sim/progress.h"

#include <stdio.h>
#include <unistd.h>

#include "os/clock.h"

static const Microseconds INTERVAL = MILLISECONDS(250);
static const char CLEAR_LINE[] = "\r\033[K";

Progress progress_begin(const char *label, uint32_t total) {
    return (Progress){.label = label,
                      .unit = "ticks",
                      .total = total,
                      .enabled = total > 0 && isatty(STDERR_FILENO),
                      .due_at = clock_now() + INTERVAL};
}

void progress_update(Progress *progress, uint32_t done) {
    if (progress->enabled && clock_now() >= progress->due_at) {
        fprintf(stderr, "%s%.40s: %u of %u %s (%.0f%%)", CLEAR_LINE, progress->label, done,
                progress->total, progress->unit, 100.0 * done / progress->total);
        progress->visible = true;
        progress->due_at = clock_now() + INTERVAL;
    }
}

void progress_end(Progress *progress) {
    if (progress->visible) {
        fputs(CLEAR_LINE, stderr);
    }
    progress->visible = false;
}
