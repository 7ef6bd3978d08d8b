/* A view as one snake takes it in, with the figures that every part of a thought needs. */
#pragma once

#include "sim/view.h"

typedef struct Sight {
    const Rules *rules;
    const View *view;
    const ViewSnake *body; /* the viewer's own; NULL if a snapshot left it out */
    Motion motion;
    Pose head;
    Fixed turn_radius;
} Sight;

Sight sight_make(const Rules *rules, const View *view);

/* Where a place lies from the viewer's head. */
static inline Vec sight_offset(const Sight *sight, Vec position) {
    return arena_delta(&sight->motion.arena, sight->head.position, position);
}

/* How far a place, given from the head, is inside the nearest wall. Huge if the arena wraps. */
Fixed sight_wall_clearance(const Sight *sight, Vec offset);

/* How much of a body lies on the ground. */
static inline Fixed laid_length(const ViewSnake *snake) {
    return snake->length - snake->growth;
}

/* How many points of a snake's trail are both known and under its body. */
uint32_t sight_body_points(const Sight *sight, const ViewSnake *snake);

/* Within 7% of a vector's length and never much below it, without a square root. */
static inline Fixed rough_length(Vec v) {
    Fixed x = abs_i32(v.x);
    Fixed y = abs_i32(v.y);
    return max_i32(x, y) + min_i32(x, y) / 8 * 3;
}
