#include "sim/motion.h"

#include "base/tick.h"

enum {
    POINT_SPACING = FIXED(12),
    /* The two ends, and two more for whoever draws a tail between ticks. */
    SPARE_POINTS = 4,
    /* Rounding may leave a creature this deep in a blocker, which counts as touching. */
    SLOP = FIXED_ONE / 64,
    PUSHES_MAX = 4
};

Motion motion_from_rules(const Rules *rules) {
    Motion motion = {.arena = rules_arena(rules), .pace = rules_pace(rules)};
    int64_t turn_rate = fixed_mul(rules->snake_turn_rate, motion.pace);
    motion.step = motion_step_of(&motion, rules->snake_speed);
    motion.max_turn =
        (int32_t)divide_rounded(turn_rate * ANGLE_FULL, FIXED(360) * TICKS_PER_SECOND);
    motion.lay_ticks = max_i32(1, (int32_t)divide_rounded(POINT_SPACING, motion.step));
    motion.spacing = motion.step * motion.lay_ticks;
    return motion;
}

Fixed motion_step_of(const Motion *motion, Fixed speed) {
    return (Fixed)divide_rounded((int64_t)speed * motion->pace, FIXED(TICKS_PER_SECOND));
}

uint32_t motion_ticks_of(const Motion *motion, Fixed seconds) {
    return (uint32_t)divide_rounded((int64_t)seconds * TICKS_PER_SECOND, motion->pace);
}

uint32_t motion_trail_points(const Motion *motion, Fixed length) {
    return (uint32_t)(length / motion->spacing) + SPARE_POINTS;
}

Pose motion_step_head(const Motion *motion, Pose head, Angle target) {
    Angle angle = angle_turn_toward(head.angle, target, motion->max_turn);
    Vec position = vec_add(head.position, vec_from_angle(angle, motion->step));
    return (Pose){arena_wrap(&motion->arena, position), angle};
}

Vec motion_flee(const Motion *motion, Vec creature, Vec head, Fixed step) {
    return vec_with_length(arena_delta(&motion->arena, head, creature), step);
}

/* Blockers as one creature meets them. Points are relative to where it starts. */
typedef struct Surroundings {
    const Arena *arena;
    Vec origin;
    Fixed radius;
    const Capsule *blockers;
    uint32_t count;
} Surroundings;

typedef struct Overlap {
    Fixed depth;     /* 0 if there is none */
    Vec nearest;     /* on the blocker's spine */
    Capsule blocker; /* widened by the creature's radius */
} Overlap;

static bool is_deeper(const Overlap *a, const Overlap *b) {
    if (a->depth != b->depth) {
        return a->depth > b->depth;
    }
    if (!vec_equal(a->nearest, b->nearest)) {
        return vec_before(a->nearest, b->nearest);
    }
    return vec_equal(a->blocker.a, b->blocker.a) ? vec_before(a->blocker.b, b->blocker.b)
                                                 : vec_before(a->blocker.a, b->blocker.a);
}

static Overlap deepest_overlap(const Surroundings *around, Vec point) {
    Overlap deepest = {0};
    for (uint32_t i = 0; i < around->count; i++) {
        Capsule blocker = capsule_from(around->arena, around->origin, around->blockers[i]);
        blocker.radius += around->radius;
        if (!capsule_may_meet_box(&blocker, point, (Vec){0})) {
            continue;
        }
        Vec nearest = segment_nearest(blocker.a, blocker.b, point);
        Vec out = vec_sub(point, nearest);
        if (vec_length_squared(out) < fixed_squared(blocker.radius - SLOP)) {
            Overlap overlap = {blocker.radius - vec_length(out), nearest, blocker};
            deepest = is_deeper(&overlap, &deepest) ? overlap : deepest;
        }
    }
    return deepest;
}

static Vec pushed_out(const Overlap *overlap, Vec point) {
    Vec out = vec_sub(point, overlap->nearest);
    if (vec_length_squared(out) < fixed_squared(SLOP)) {
        Vec along = vec_sub(overlap->blocker.b, overlap->blocker.a);
        out = vec_equal(along, (Vec){0}) ? (Vec){FIXED_ONE, 0} : (Vec){-along.y, along.x};
    }
    return vec_add(overlap->nearest, vec_with_length(out, overlap->blocker.radius));
}

/* False if the point is wedged, so that leaving one blocker only takes it into another. */
static bool push_clear(const Surroundings *around, Vec *point) {
    for (int push = 0; push < PUSHES_MAX; push++) {
        Overlap overlap = deepest_overlap(around, *point);
        if (overlap.depth == 0) {
            return true;
        }
        *point = pushed_out(&overlap, *point);
    }
    return false;
}

/* Up to the blocker's surface, and a share of the way along it. */
static Vec slide_along(const Capsule *blocker, Vec from, Vec move, Fixed slide) {
    Vec out = vec_sub(from, segment_nearest(blocker->a, blocker->b, from));
    Fixed distance = max_i32(1, vec_length(out));
    Fixed outward = (Fixed)divide_rounded(vec_dot(move, out), distance);
    Vec along = vec_sub(move, vec_scale(out, outward, distance));
    Vec across = vec_scale(out, max_i32(outward, blocker->radius - distance), distance);
    return vec_add(from, vec_add(across, vec_scale(along, slide, FIXED_ONE)));
}

static Vec take_stride(const Surroundings *around, Vec from, Vec stride, Fixed slide) {
    Overlap overlap = deepest_overlap(around, vec_add(from, stride));
    if (overlap.depth == 0) {
        return vec_add(from, stride);
    }
    Vec to = slide_along(&overlap.blocker, from, stride, slide);
    bool fits = push_clear(around, &to) &&
                vec_length_squared(vec_sub(to, from)) <= vec_length_squared(stride);
    return fits ? to : from;
}

Vec motion_move_blocked(const Rules *rules, const Motion *motion, Vec from, Vec move,
                        const Capsule *blockers, uint32_t blocker_count) {
    Surroundings around = {&motion->arena, from, rules->mouse_radius, blockers, blocker_count};
    Vec at = {0};
    if (!push_clear(&around, &at)) {
        return from;
    }
    /* A stride no longer than the creature's radius cannot cross the spine of any blocker. */
    int32_t strides = 1 + vec_taxicab_length(move) / rules->mouse_radius;
    Vec done = {0};
    for (int32_t i = 1; i <= strides && !vec_equal(done, move); i++) {
        Vec next = i == strides ? move : vec_scale(move, i, strides);
        at = take_stride(&around, at, vec_sub(next, done), rules->mouse_slide);
        done = next;
    }
    return arena_wrap(&motion->arena, vec_add(from, at));
}
