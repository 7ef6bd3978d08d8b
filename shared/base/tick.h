/* Simulation time. Ticks wrap, so compare them only through tick_since. */
#pragma once

#include <stdint.h>

typedef uint32_t Tick;

enum { TICKS_PER_SECOND = 60 };

/* Negative if `now` is before `then`. */
static inline int32_t tick_since(Tick now, Tick then) {
    return (int32_t)(now - then);
}
