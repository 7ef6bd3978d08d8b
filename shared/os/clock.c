#include "os/clock.h"

#include <time.h>

static Microseconds skipped;

Microseconds clock_now(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return SECONDS(now.tv_sec) + (Microseconds)now.tv_nsec / 1000 + skipped;
}

void clock_skip(Microseconds span) {
    skipped += span;
}
