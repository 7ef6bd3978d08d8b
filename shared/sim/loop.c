#include "sim/loop.h"

/* The neck lies against the head all the time. It ends this many touching distances back. */
enum { NECK_TOUCHES = 3 };

/* The way from one point of the wall to the next older one, across a seam if need be. */
static inline Vec piece_behind(const Arena *arena, const Trail *trail, uint32_t back) {
    return arena_delta(arena, trail_point(trail, back), trail_point(trail, back + 1));
}

/* False if the wall, laid out flat, does not come back to where it began. */
static bool measure(const Arena *arena, const Trail *trail, Fixed touching, Loop *loop) {
    const Arena field = *arena;
    Vec from = trail_point(trail, 0);
    Vec at = {0};
    Vec low = at;
    Vec high = at;
    for (uint32_t back = 1; back < loop->points; back++) {
        Vec to = trail_point(trail, back);
        at = vec_add(at, arena_delta(&field, from, to));
        from = to;
        low = (Vec){min_i32(low.x, at.x), min_i32(low.y, at.y)};
        high = (Vec){max_i32(high.x, at.x), max_i32(high.y, at.y)};
    }
    loop->half = (Vec){(high.x - low.x) / 2, (high.y - low.y) / 2};
    loop->centre = vec_add(low, loop->half);
    return vec_length_squared(at) <= fixed_squared(touching);
}

/* No loop is shorter than the neck, nor much shorter than the tightest circle. */
uint32_t loop_shortest(const Motion *motion, Fixed touching) {
    int64_t circle = (int64_t)motion->step * ANGLE_FULL / max_i32(motion->max_turn, 1);
    int64_t length = circle - NECK_TOUCHES * touching;
    length = length > NECK_TOUCHES * touching ? length : NECK_TOUCHES * touching;
    return (uint32_t)(length / motion->spacing) + 1;
}

/* Moves `back` on to the next point within reach of the newest. False if the body has none. */
static bool find_near(const Motion *motion, const Trail *trail, Fixed length, Fixed reach,
                      uint32_t *back) {
    Vec head = trail_point(trail, 0);
    uint32_t end = min_u32((uint32_t)(length / motion->spacing) + 1, trail->count);
    while (*back < end) {
        Vec offset = arena_delta(&motion->arena, head, trail_point(trail, *back));
        if (vec_length_squared(offset) <= fixed_squared(reach)) {
            return true;
        }
        /* A body cannot come nearer by more than its length. */
        Fixed gap = max_i32(abs_i32(offset.x), abs_i32(offset.y)) - reach;
        *back += (uint32_t)max_i32(gap / (motion->spacing + FIXED_ONE), 0) + 1;
    }
    return false;
}

bool loop_find(const Motion *motion, const Trail *trail, Fixed length, Fixed touching, Loop *loop) {
    for (uint32_t back = loop_shortest(motion, touching);
         find_near(motion, trail, length, touching, &back); back++) {
        loop->points = back + 1;
        if (measure(&motion->arena, trail, touching, loop)) {
            return true;
        }
    }
    return false;
}

/* 1 or -1 for a piece of wall that passes to the right of the origin, by its direction. */
static int32_t crossing(Vec from, Vec to) {
    if ((from.y <= 0) == (to.y <= 0)) {
        return 0;
    }
    bool rises = to.y > 0;
    return (vec_cross(from, to) > 0) != rises ? 0 : rises ? 1 : -1;
}

/* By the winding number. Counting crossings by parity would call a place that the body has gone
   round twice outside. */
bool loop_encloses(const Arena *arena, const Trail *trail, const Loop *loop, Vec place) {
    Vec centre = arena_wrap(arena, vec_add(trail_point(trail, 0), loop->centre));
    Vec from_centre = arena_delta(arena, centre, place);
    if (abs_i32(from_centre.x) > loop->half.x || abs_i32(from_centre.y) > loop->half.y) {
        return false;
    }
    Vec first = vec_sub((Vec){0}, vec_add(loop->centre, from_centre));
    Vec at = first;
    int32_t windings = 0;
    for (uint32_t back = 0; back + 1 < loop->points; back++) {
        Vec next = vec_add(at, piece_behind(arena, trail, back));
        windings += crossing(at, next);
        at = next;
    }
    return windings + crossing(at, first) != 0;
}
