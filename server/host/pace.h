/* When ticks are due, and how well they are kept. It is told the time. */
#pragma once

#include <stdbool.h>

#include "proto/wire.h"

#define PACE_LATE MILLISECONDS(8)

enum { PACE_BUCKETS = 9 };

/* The upper bounds of the histogram of a tick's work. */
extern const Microseconds PACE_BUCKET_BOUNDS[PACE_BUCKETS];

typedef struct Pace {
    Microseconds origin; /* deadlines count from here, so that rounding never adds up */
    uint64_t next;

    uint64_t ticks, late, skipped;
    uint64_t buckets[PACE_BUCKETS]; /* each tick is in the first that holds it, if any does */
    Microseconds tick_work;

    Microseconds window_start, window_work;
    uint32_t load_percent;
} Pace;

/* The first tick is due at once. */
void pace_start(Pace *pace, Microseconds now);
Microseconds pace_deadline(const Pace *pace);

/* False if no tick is due. After a long stall, the missed ticks are skipped and not raced through.
 */
bool pace_begin_tick(Pace *pace, Microseconds now, Microseconds *due);
void pace_end_tick(Pace *pace, Microseconds work);

/* Counts any work, ticks included, however long. A freeze so reads as one full window, which the
   core lets pass. True whenever load_percent has been measured anew. */
bool pace_add_work(Pace *pace, Microseconds began, Microseconds ended);
