/* A time on the server's clock, finer than a tick. Like a tick it wraps. */
#pragma once

#include <math.h>

#include "base/tick.h"

typedef struct Instant {
    Tick tick;
    float fraction; /* of the way to the next tick */
} Instant;

static inline Instant instant_at(Tick tick) {
    return (Instant){tick, 0};
}

static inline Instant instant_add(Instant instant, double ticks) {
    double sum = instant.fraction + ticks;
    double whole = floor(sum);
    return (Instant){instant.tick + (Tick)(int64_t)whole, (float)(sum - whole)};
}

/* In ticks, and negative if `now` is before `then`. */
static inline float instant_since(Instant now, Instant then) {
    return (float)tick_since(now.tick, then.tick) + (now.fraction - then.fraction);
}

static inline float instant_since_tick(Instant now, Tick then) {
    return instant_since(now, instant_at(then));
}

static inline Instant instant_earlier(Instant a, Instant b) {
    return instant_since(a, b) < 0 ? a : b;
}
