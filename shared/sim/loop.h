/* The loops that a body makes. The world and the client's prediction both use these. */
#pragma once

#include "sim/view.h"

/* The trail from its newest point back to an older one that lies against it. */
typedef struct Loop {
    uint32_t points;  /* on its wall, the newest and that older one included */
    Vec centre, half; /* the box round it; the centre is relative to the newest point */
} Loop;

/* Prey counts toward a pen only once it is this old, so that players have heard of it by then. */
enum { PEN_AGE_TICKS = 24 };

/* A head has met its own body once their middles are this near. */
static inline Fixed loop_touching(const Rules *rules) {
    return 2 * rules->body_radius;
}

/* A point closes no loop against one that is fewer than this many back. */
uint32_t loop_shortest(const Motion *motion, Fixed touching);

/* Finds the smallest loop that the trail's newest point closes, against the first `length` of the
   body behind it. A way round the whole of a wrapping arena is no loop. */
bool loop_find(const Motion *motion, const Trail *trail, Fixed length, Fixed touching, Loop *loop);

/* Whether the wall winds round a place, in either direction. */
bool loop_encloses(const Arena *arena, const Trail *trail, const Loop *loop, Vec place);
