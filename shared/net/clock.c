#include "net/clock.h"

#include <enet/enet.h>
#include <time.h>

static Microseconds skipped;

Microseconds net_clock_now(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return SECONDS(now.tv_sec) + (Microseconds)now.tv_nsec / 1000 + skipped;
}

void net_clock_skip(Microseconds span) {
    skipped += span;
}

/* Takes the place of ENet's own, which reads the wall clock and drops peers when that jumps. */
enet_uint32 enet_time_get(void) {
    return (enet_uint32)(net_clock_now() / 1000);
}
