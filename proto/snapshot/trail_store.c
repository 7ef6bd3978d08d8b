#include "proto/snapshot/trail_store.h"

#include <stdlib.h>

#include "base/memory.h"

/* Room to move on for some seconds, and to learn older points, before another ring is needed. */
enum { ROOM_AHEAD = 64, ROOM_BEHIND = 16 };

/* It holds the points numbered from `first` on, once each, so no snapshot's are overwritten. */
typedef struct TrailRing {
    uint32_t holders;
    uint32_t first;
    Vec points[];
} TrailRing;

static TrailRing *ring_of(const Trail *trail) {
    return (TrailRing *)((const char *)trail->ring - offsetof(TrailRing, points));
}

static bool ring_covers(const Trail *trail, uint32_t number) {
    return trail->ring != NULL && number - ring_of(trail)->first <= trail->mask;
}

static void move_to_new_ring(Trail *trail, uint32_t oldest) {
    uint32_t size = 128;
    while (size < ROOM_BEHIND + trail->count + ROOM_AHEAD) {
        size *= 2;
    }
    TrailRing *ring = memory_new(1, sizeof(TrailRing) + size * sizeof(Vec));
    ring->first = oldest - ROOM_BEHIND;
    for (uint32_t back = 0; back < trail->count; back++) {
        uint32_t number = trail->newest - back;
        if (ring_covers(trail, number)) {
            ring->points[number & (size - 1)] = trail_point(trail, back);
        }
    }
    trail->ring = ring->points;
    trail->mask = size - 1;
}

void trail_store_hold(Trail *trail) {
    uint32_t oldest = trail->newest - (trail->count - 1);
    if (!ring_covers(trail, oldest) || !ring_covers(trail, trail->newest)) {
        move_to_new_ring(trail, oldest);
    }
    ring_of(trail)->holders++;
}

void trail_store_put(const Trail *trail, uint32_t number, Vec point) {
    ring_of(trail)->points[number & trail->mask] = point;
}

void trail_store_release(const Trail *trail) {
    TrailRing *ring = ring_of(trail);
    if (--ring->holders == 0) {
        free(ring);
    }
}
