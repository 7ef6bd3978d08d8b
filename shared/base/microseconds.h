/* Time outside the simulation, which counts ticks instead. */
#pragma once

#include <stdint.h>

/* A monotonic clock with any origin. The cores are told the time and never read it. */
typedef uint64_t Microseconds;

#define MILLISECONDS(count) ((Microseconds)(count)*1000U)
#define SECONDS(count) ((Microseconds)(count)*1000000U)

/* 0 if `then` is the later one, as a packet's arrival can be than the tick that was due. */
static inline Microseconds time_since(Microseconds now, Microseconds then) {
    return now > then ? now - then : 0;
}
