#include "sim/quiet.h"

#include "sim/creatures.h"
#include "sim/snakes.h"

enum {
    QUIET_TICKS_MAX = 60,
    /* No creature relies on what lies further off than this, which bounds a disturbance. */
    FORESIGHT = FIXED(400),
    ROOM_MAX = FIXED(28),
    /* A creature that found no room waits this long before it measures again. */
    RETRY_TICKS = 16,
    /* More than rounding can move anything, and less than motion.c forgives as touching. */
    ROUNDING = 16
};

Fixed quiet_laying_reach(const World *world) {
    /* What blocks grows only at a neck, and is looked for in a square, whose corner is further. */
    Fixed touching = world->rules.body_radius + world->rules.mouse_radius;
    return touching + world->motion.spacing + FIXED(2) + (touching + ROOM_MAX) * 3 / 2;
}

void quiet_foresee_heads(World *world, Creature *creature, Fixed reach) {
    Fixed stride = max_i32(motion_step_of(&world->motion, creature->traits.speed),
                           vec_length(creature->stride));
    Fixed closing = world->motion.step + stride + ROUNDING;
    reach = max_i32(reach, creature->traits.awareness) + ROUNDING;
    Fixed distance = min_i32(reach + QUIET_TICKS_MAX * closing, FORESIGHT);
    NearHead head = snakes_nearest_head(world, creature->position, distance);
    distance = head.seat == SEAT_NONE ? distance : vec_length(head.offset);
    creature->quiet_ticks = (uint8_t)max_i32(0, (distance - reach) / closing);
}

/* How far it can go in any direction. Not above 0 if it overlaps something. */
static Fixed measure_room(World *world, Vec position) {
    uint32_t count = creature_gather_blockers(world, position, ROOM_MAX);
    Fixed room = count > BLOCKERS_MAX ? 0 : ROOM_MAX;
    for (uint32_t i = 0; i < count && room > 0; i++) {
        const Capsule *blocker = &world->blockers[i];
        Fixed touching = blocker->radius + world->rules.mouse_radius - ROUNDING;
        Vec nearest = segment_nearest(blocker->a, blocker->b, (Vec){0});
        if (vec_length_squared(nearest) < fixed_squared(touching + room)) {
            room = vec_length(nearest) - touching;
        }
    }
    return room;
}

Vec quiet_look_and_move(World *world, Creature *creature, Vec move) {
    if (creature->cramped_ticks > 0) {
        creature->cramped_ticks--;
    } else {
        creature->room = measure_room(world, creature->position);
        if (quiet_spend_room(creature, move)) {
            return move;
        }
        creature->cramped_ticks = RETRY_TICKS;
    }
    Vec made = creature_try_move(world, creature->position, move);
    if (vec_length_squared(made) > vec_length_squared(move)) {
        /* A nudge may have brought it nearer to a head than any walk could. */
        creature->quiet_ticks = 0;
    }
    return made;
}

void quiet_disturb(World *world, Vec centre, Fixed radius) {
    for (uint32_t i = 0; i < world->creature_count; i++) {
        Creature *creature = &world->creatures[i];
        Vec offset = arena_delta(&world->motion.arena, centre, creature->position);
        if (max_i32(abs_i32(offset.x), abs_i32(offset.y)) <= radius + FORESIGHT) {
            creature->quiet_ticks = 0;
            creature->room = 0;
        }
    }
}
