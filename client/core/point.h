/* Between the simulation's integers and the floats of a Scene. */
#pragma once

#include <math.h>

#include "client/core/scene.h"

#define RADIANS_PER_ANGLE (6.28318530718F / ANGLE_FULL)

static inline float clamp_float(float value, float low, float high) {
    return value > low ? (value < high ? value : high) : low;
}

static inline float mix_float(float from, float to, float share) {
    return from + (to - from) * share;
}

static inline float fixed_to_float(Fixed value) {
    return (float)value / FIXED_ONE;
}

/* Bounded, so that sums and differences of the results cannot overflow. */
static inline Fixed fixed_from_float(float value) {
    return (Fixed)(clamp_float(value, -1e5F, 1e5F) * FIXED_ONE);
}

static inline float ticks_to_seconds(float ticks) {
    return ticks / TICKS_PER_SECOND;
}

static inline float angle_to_radians(Angle angle) {
    return (float)angle_offset(0, angle) * RADIANS_PER_ANGLE;
}

static inline Angle angle_from_radians(float radians) {
    return angle_add(0, (int32_t)lrintf(radians / RADIANS_PER_ANGLE));
}

static inline Point point_from_vec(Vec v) {
    return (Point){fixed_to_float(v.x), fixed_to_float(v.y)};
}

static inline Vec point_to_vec(Point point) {
    return (Vec){fixed_from_float(point.x), fixed_from_float(point.y)};
}

static inline Point point_plus(Point a, Point b) {
    return (Point){a.x + b.x, a.y + b.y};
}

static inline Point point_minus(Point a, Point b) {
    return (Point){a.x - b.x, a.y - b.y};
}

static inline Point point_times(Point point, float factor) {
    return (Point){point.x * factor, point.y * factor};
}

static inline float point_norm(Point point) {
    return sqrtf(point.x * point.x + point.y * point.y);
}

/* The shortest way from one place in the arena to another. */
static inline Point point_between(const Arena *arena, Vec from, Vec to) {
    return point_from_vec(arena_delta(arena, from, to));
}

static inline float distance_between(const Arena *arena, Vec a, Vec b) {
    return point_norm(point_between(arena, a, b));
}

static inline Vec vec_moved(const Arena *arena, Vec place, Point offset) {
    return arena_wrap(arena, vec_add(place, point_to_vec(offset)));
}

/* For the minimap: from 0 to 1, from the bottom left. */
static inline Point arena_dot(const Arena *arena, Vec place) {
    return (Point){clamp_float((float)place.x / (float)arena->width + 0.5F, 0, 1),
                   clamp_float((float)place.y / (float)arena->height + 0.5F, 0, 1)};
}
