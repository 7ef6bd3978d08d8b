#include "server/host/fleet/claims.h"

#include <stdlib.h>
#include <string.h>

#include "base/fixed.h"
#include "base/memory.h"

/* A player can be here before the sidecar shows their allocation. Counted at once, they would take
   one place and leave their promise holding another. */
#define SIDECAR_LAG MILLISECONDS(500)

enum { CLAIMS_MAX = 1 << 16 };

static void add_claims(ClaimQueue *queue, uint32_t count, Microseconds lapses_at) {
    for (; count > 0 && queue->count < CLAIMS_MAX; count--) {
        queue->lapses_at =
            memory_reserve(queue->lapses_at, &queue->capacity, queue->count + 1, sizeof lapses_at);
        queue->lapses_at[queue->count++] = lapses_at;
    }
}

static void remove_oldest(ClaimQueue *queue, uint64_t arrivals, Microseconds now) {
    uint32_t gone = 0;
    while (gone < queue->count && (gone < arrivals || queue->lapses_at[gone] <= now)) {
        gone++;
    }
    if (gone > 0) {
        queue->count -= gone;
        memmove(queue->lapses_at, queue->lapses_at + gone, queue->count * sizeof now);
    }
}

void claims_free(Claims *claims) {
    free(claims->counted.lapses_at);
    free(claims->stamped.lapses_at);
}

uint32_t claims_open(const Claims *claims) {
    return max_u32(claims->counted.count, claims->stamped.count);
}

uint32_t claims_places_taken(const Claims *claims) {
    return claims->settled.people + claims_open(claims);
}

/* A move toward the right count may be a write of ours whose answer was lost. Only what goes beyond
   is somebody else's: a rise is a promise, and a fall takes one back. */
static void take_count(Claims *claims, uint32_t count, Microseconds lapses_at) {
    uint32_t taken = claims_places_taken(claims);
    uint32_t low = min_u32(claims->count, taken), high = max_u32(claims->count, taken);
    if (count > high) {
        add_claims(&claims->counted, count - high, lapses_at);
    } else if (count < low) {
        claims->counted.count -= min_u32(low - count, claims->counted.count);
    }
    claims->count = count;
}

void claims_update(Claims *claims, const ClaimsReading *reading, Microseconds lifetime) {
    Microseconds now = reading->began_at;
    if (reading->has_count) {
        take_count(claims, reading->count, now + lifetime);
    }
    add_claims(&claims->stamped, reading->has_new_stamp, now + lifetime);

    uint64_t arrivals = 0;
    if (now >= claims->next_taken_at + SIDECAR_LAG) {
        arrivals = claims->next.joins - claims->settled.joins;
        claims->settled = claims->next;
    }
    if (claims->next.joins == claims->settled.joins) {
        claims->next = reading->headcount;
        claims->next_taken_at = now;
    }
    /* With no newcomer, there is no allocation to wait for. */
    if (claims->next.joins == claims->settled.joins) {
        claims->settled = claims->next;
    }
    remove_oldest(&claims->counted, arrivals, now);
    remove_oldest(&claims->stamped, arrivals, now);
}
