#include "sim/culling.h"

#include "sim/body.h"
#include "sim/creatures.h"
#include "sim/snakes.h"

enum {
    SKIPPED_TICKS_MAX = 60,
    /* No creature relies on what lies further off than this, which bounds a disturbance. */
    FORESIGHT = FIXED(400),
    ROOM_MAX = FIXED(28),
    RIVAL_FORESIGHT = FIXED(112),
    /* A creature that found no room waits this long before it measures again. */
    RETRY_TICKS = 16,
    /* More than rounding can move anything, and less than motion.c forgives as touching. */
    ROUNDING = 16
};

/* What blocks grows only at a neck, and is looked for in a square, whose corner is further. */
static Fixed neck_reach(const World *world) {
    Fixed touching = world->rules.body_radius + world->rules.mouse_radius;
    return touching + world->motion.spacing + FIXED(2) + touching * 3 / 2;
}

Fixed culling_laying_reach(const World *world) {
    return neck_reach(world) + ROOM_MAX * 3 / 2;
}

Vec culling_try_move_near_head(World *world, Creature *creature, Vec move, Vec head) {
    Fixed room = (vec_length(head) - neck_reach(world)) * 2 / 3;
    if (room <= 2 * vec_taxicab_length(move)) {
        creature->room = 0;
        return creature_try_move(world, creature, move);
    }
    creature->room = min_i32(creature->room, room);
    return culling_try_move(world, creature, move);
}

void culling_foresee_heads(World *world, Creature *creature, Fixed reach) {
    Fixed stride = max_i32(motion_step_of(&world->motion, creature->traits.speed),
                           vec_length(creature->stride));
    Fixed closing = world->motion.step + stride + ROUNDING;
    reach = max_i32(reach, creature->traits.awareness) + ROUNDING;
    Fixed distance = min_i32(reach + SKIPPED_TICKS_MAX * closing, FORESIGHT);
    NearHead head = snakes_nearest_head(world, creature->position, distance);
    distance = head.seat == SEAT_NONE ? distance : vec_length(head.offset);
    creature->safe_ticks = (uint8_t)max_i32(0, (distance - reach) / closing);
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

Vec culling_look_and_move(World *world, Creature *creature, Vec move) {
    if (creature->cramped_ticks > 0) {
        creature->cramped_ticks--;
    } else {
        creature->room = measure_room(world, creature->position);
        if (culling_spend_room(creature, move)) {
            return move;
        }
        creature->cramped_ticks = RETRY_TICKS;
    }
    Vec made = creature_try_move(world, creature, move);
    if (vec_length_squared(made) > vec_length_squared(move)) {
        /* A nudge may have brought it nearer to a head than any walk could. */
        creature->safe_ticks = 0;
    }
    return made;
}

/* A body grows only at its head, so a gap closes by at most two steps a tick. */
bool culling_rival_may_be_near(World *world, Seat seat) {
    Snake *snake = &world->snakes[seat];
    if (snake->lonely_ticks > 0) {
        snake->lonely_ticks--;
        return false;
    }
    if (snake->crowded_ticks > 0) {
        snake->crowded_ticks--;
        return true;
    }
    Fixed step = world->motion.step + ROUNDING;
    Fixed spare = body_rival_gap(world, seat, RIVAL_FORESIGHT) - world->rules.snout_radius - step;
    snake->lonely_ticks = (uint8_t)clamp_i32(spare / (2 * step), 0, SKIPPED_TICKS_MAX);
    snake->crowded_ticks = snake->lonely_ticks == 0 ? RETRY_TICKS / 2 : 0;
    return spare <= 0;
}

static bool is_disturbed(const World *world, Vec position, Vec centre, Fixed radius) {
    Vec offset = arena_delta(&world->motion.arena, centre, position);
    return max_i32(abs_i32(offset.x), abs_i32(offset.y)) <= radius + FORESIGHT;
}

void culling_disturb(World *world, Vec centre, Fixed radius) {
    for (uint32_t i = 0; i < world->creature_count; i++) {
        Creature *creature = &world->creatures[i];
        if (is_disturbed(world, creature->position, centre, radius)) {
            creature->safe_ticks = 0;
            creature->room = 0;
        }
    }
    for (Snake *snake = world->snakes; snake < world->snakes + world->seat_count; snake++) {
        if (is_disturbed(world, snake->head.position, centre, radius)) {
            snake->lonely_ticks = 0;
        }
    }
}
