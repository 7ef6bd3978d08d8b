/* The field's shape. Every distance and direction goes through arena_delta, since it may wrap. */
#pragma once

#include "base/fixed.h"

/* What every player sees, whatever their window, in units. */
enum { VIEW_WIDTH = 1600, VIEW_HEIGHT = 1000 };

/* The origin is the centre, x points right and y up. */
typedef struct Arena {
    Fixed width, height;
    bool wraps;
} Arena;

static inline Fixed arena_wrap_axis(Fixed value, Fixed size) {
    Fixed half = size / 2;
    if (value >= -half && value < size - half) {
        return value;
    }
    int64_t shifted = ((int64_t)value + half) % size;
    return (Fixed)(shifted < 0 ? shifted + size : shifted) - half;
}

/* The same place, named by coordinates inside a wrapping arena. A walled one changes nothing. */
static inline Vec arena_wrap(const Arena *arena, Vec point) {
    if (!arena->wraps) {
        return point;
    }
    return (Vec){arena_wrap_axis(point.x, arena->width), arena_wrap_axis(point.y, arena->height)};
}

/* The shortest way from one point to another. */
static inline Vec arena_delta(const Arena *arena, Vec from, Vec to) {
    return arena_wrap(arena, vec_sub(to, from));
}

static inline int64_t arena_distance_squared(const Arena *arena, Vec a, Vec b) {
    return vec_length_squared(arena_delta(arena, a, b));
}
