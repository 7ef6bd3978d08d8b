/* How far the drawn snout is from each drawn thing that could kill it, in one frame. */
#pragma once

#include "client/core/scene.h"

/* A crash into something further than this from the snout is one that the player did not see. */
#define UNSEEN_CLEARANCE 10.0F

enum { TOUCHES_MAX = 16 };

/* What is within that distance. Snakes and props share one range of ids, and the wall is 0. */
typedef struct Touches {
    Instant time;
    EntityId own;
    EntityId ids[TOUCHES_MAX];
    uint32_t count;
} Touches;

/* The scene must have an own snake. */
Touches clearance_touches(const Scene *scene);

/* The short way, since whoever draws a wrapping arena repeats each thing beyond the seams. */
Point scene_offset(const Scene *scene, Point from, Point to);
