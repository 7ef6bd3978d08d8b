/* Distances between points and segments, in a plane that does not wrap. */
#pragma once

#include "sim/arena.h"

/* Everything within `radius` of the segment from a to b: a piece of body, or a round obstacle. */
typedef struct Capsule {
    Vec a, b;
    Fixed radius;
} Capsule;

/* The same capsule as seen from `origin`, the short way round a wrapping arena. */
static inline Capsule capsule_from(const Arena *arena, Vec origin, Capsule capsule) {
    Vec a = arena_delta(arena, origin, capsule.a);
    return (Capsule){a, vec_add(a, arena_delta(arena, capsule.a, capsule.b)), capsule.radius};
}

/* A quick test: false only if the capsule is further than `reach` from the point on an axis. */
static inline bool capsule_may_meet_box(const Capsule *capsule, Vec point, Vec reach) {
    Fixed gap_x = max_i32(min_i32(capsule->a.x, capsule->b.x) - point.x,
                          point.x - max_i32(capsule->a.x, capsule->b.x));
    Fixed gap_y = max_i32(min_i32(capsule->a.y, capsule->b.y) - point.y,
                          point.y - max_i32(capsule->a.y, capsule->b.y));
    return max_i32(gap_x - reach.x, gap_y - reach.y) <= capsule->radius;
}

/* The half size of the box that holds a move in either direction, with a margin round it. */
static inline Vec reach_of(Vec move, Fixed margin) {
    return (Vec){abs_i32(move.x) + margin, abs_i32(move.y) + margin};
}

/* Never less than the true length, and needs no square root. */
static inline Fixed vec_taxicab_length(Vec v) {
    return abs_i32(v.x) + abs_i32(v.y);
}

/* Any fixed order of points, to settle a tie by place and not by who was found first. */
static inline bool vec_before(Vec a, Vec b) {
    return a.x != b.x ? a.x < b.x : a.y < b.y;
}

Vec segment_nearest(Vec a, Vec b, Vec point);
int64_t segment_distance_squared(Vec a, Vec b, Vec point);

bool capsules_overlap(const Capsule *first, const Capsule *second);
