#include "sim/geometry.h"

Vec segment_nearest(Vec a, Vec b, Vec point) {
    Vec along = vec_sub(b, a);
    int64_t part = vec_dot(vec_sub(point, a), along);
    int64_t whole = vec_length_squared(along);
    if (part <= 0) {
        return a;
    }
    if (part >= whole) {
        return b;
    }
    /* Only their ratio matters, so both may drop the bits that would overflow. */
    int excess = max_i32(0, 33 - __builtin_clzll((uint64_t)whole));
    return vec_add(a, vec_scale(along, (int32_t)(part >> excess), (int32_t)(whole >> excess)));
}

int64_t segment_distance_squared(Vec a, Vec b, Vec point) {
    return vec_length_squared(vec_sub(point, segment_nearest(a, b, point)));
}

static bool separates(const Capsule *line, const Capsule *ends) {
    Vec along = vec_sub(line->b, line->a);
    int64_t first = vec_cross(along, vec_sub(ends->a, line->a));
    int64_t second = vec_cross(along, vec_sub(ends->b, line->a));
    return (first < 0 && second > 0) || (first > 0 && second < 0);
}

static bool has_end_within(const Capsule *ends, const Capsule *line, int64_t reach_squared) {
    return segment_distance_squared(line->a, line->b, ends->a) < reach_squared ||
           segment_distance_squared(line->a, line->b, ends->b) < reach_squared;
}

static bool may_meet(const Capsule *first, const Capsule *second) {
    Vec half = {(first->b.x - first->a.x) / 2, (first->b.y - first->a.y) / 2};
    return capsule_may_meet_box(second, vec_add(first->a, half), reach_of(half, first->radius + 1));
}

/* Two segments either cross, or are nearest at an end of one of them. */
bool capsules_overlap(const Capsule *first, const Capsule *second) {
    if (!may_meet(first, second)) {
        return false;
    }
    int64_t reach_squared = fixed_squared(first->radius + second->radius);
    return has_end_within(first, second, reach_squared) ||
           has_end_within(second, first, reach_squared) ||
           (separates(first, second) && separates(second, first));
}
