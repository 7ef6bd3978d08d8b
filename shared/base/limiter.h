/* Rate limits: a burst at once, and then one in each interval. */
#pragma once

#include <stdbool.h>

#include "base/microseconds.h"

typedef struct Rate {
    Microseconds interval;
    uint32_t burst;
} Rate;

/* Starts as zero. It holds the time by which all that was allowed has been paid off. */
typedef struct Limiter {
    Microseconds settled_at;
} Limiter;

static inline bool limiter_has_room(const Limiter *limiter, Rate rate, Microseconds now) {
    return limiter->settled_at <= now + rate.interval * (rate.burst - 1);
}

static inline bool limiter_take(Limiter *limiter, Rate rate, Microseconds now) {
    if (!limiter_has_room(limiter, rate, now)) {
        return false;
    }
    limiter->settled_at = (limiter->settled_at > now ? limiter->settled_at : now) + rate.interval;
    return true;
}
