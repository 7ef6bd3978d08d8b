#include "sim/prey.h"

#include "sim/creatures.h"
#include "sim/culling.h"
#include "sim/snakes.h"

Fixed prey_notice(const World *world, const Traits *traits) {
    return world->round.night ? fixed_mul(traits->awareness, world->rules.night_awareness)
                              : traits->awareness;
}

/* While a head is this near, the creature flees. */
static Fixed fear_distance(const World *world, const Creature *creature) {
    Fixed notice = prey_notice(world, &creature->traits);
    if (creature->state != CREATURE_FLEE) {
        return notice;
    }
    int64_t calming = divide_rounded((int64_t)notice * creature->traits.awareness_drop, FIXED_ONE);
    return calming < NOTICE_LIMIT ? (Fixed)calming : NOTICE_LIMIT;
}

/* A walk that would end in a wall is mirrored, so that it can stay straight. */
static Fixed away_from_wall(Fixed stride, Fixed position, uint32_t ticks, Fixed limit) {
    int64_t end = position + (int64_t)stride * ticks;
    bool outward = (position > 0) == (stride > 0);
    return outward && (end > limit || end < -limit) ? -stride : stride;
}

static void begin_walk(const World *world, Creature *creature) {
    creature_begin(world, creature, CREATURE_WALK, creature->traits.walk_time);
    Random random = world_random_for(world, creature->id);
    Angle direction = (Angle)random_below(&random, ANGLE_FULL);
    Vec stride = vec_from_angle(direction, motion_step_of(&world->motion, creature->traits.speed));
    const Arena *arena = &world->motion.arena;
    if (!arena->wraps) {
        Fixed radius = world->rules.mouse_radius;
        stride.x = away_from_wall(stride.x, creature->position.x, creature->state_ticks,
                                  arena->width / 2 - radius);
        stride.y = away_from_wall(stride.y, creature->position.y, creature->state_ticks,
                                  arena->height / 2 - radius);
    }
    creature->stride = stride;
}

/* Returns the move that it wants. */
static inline Vec keep_calm(const World *world, Creature *creature) {
    if (creature->state_ticks == 0 && creature->state == CREATURE_PAUSE) {
        begin_walk(world, creature);
    } else if (creature->state_ticks == 0) {
        creature_begin(world, creature, CREATURE_PAUSE, creature->traits.pause_time);
    }
    count_down(&creature->state_ticks);
    return creature->state == CREATURE_WALK ? creature->stride : (Vec){0};
}

static inline void make_move(World *world, Creature *creature, Vec move) {
    Vec to = arena_wrap(&world->motion.arena, vec_add(creature->position, move));
    if (world_is_inside(world, to, 0)) {
        creature->position = to;
        creature->velocity = move;
    } else if (creature->state == CREATURE_FLEE) {
        world_emit(world, EVENT_ESCAPE, creature->id, to);
        creature_remove(world, creature);
    } else {
        creature->velocity = (Vec){0};
    }
}

static Vec choose_move(World *world, Creature *creature, const NearHead *head, Fixed run_step) {
    bool dazed = creature->state == CREATURE_DAZED && creature->state_ticks > 0;
    if (dazed || head->distance_squared >= fixed_squared(fear_distance(world, creature))) {
        return keep_calm(world, creature);
    }
    if (creature->state != CREATURE_FLEE) {
        world_emit(world, EVENT_STARTLE, creature->id, creature->position)->seat = head->seat;
        creature_begin(world, creature, CREATURE_FLEE, 0);
    }
    return motion_flee(&world->motion, (Vec){0}, head->offset, run_step);
}

static void move_watchfully(World *world, Creature *creature) {
    Fixed run_step = motion_step_of(&world->motion, creature_run_speed(creature));
    Fixed bite_reach = world->rules.eat_distance + world->motion.step + run_step;
    Fixed close = max_i32(bite_reach, culling_laying_reach(world));
    NearHead head = snakes_nearest_head(world, creature->position,
                                        max_i32(fear_distance(world, creature), close));
    Vec wanted = choose_move(world, creature, &head, run_step);

    if (head.distance_squared <= fixed_squared(close)) {
        make_move(world, creature,
                  culling_try_move_near_head(world, creature, wanted, head.offset));
    } else {
        make_move(world, creature, culling_try_move(world, creature, wanted));
    }
    if (head.seat == SEAT_NONE) {
        culling_foresee_heads(world, creature, close);
    } else if (head.distance_squared <= fixed_squared(bite_reach) && !creature->gone) {
        creature_list_in_reach(world, creature, wanted);
    }
}

void prey_move(World *world) {
    for (uint32_t i = 0; i < world->creature_count; i++) {
        Creature *creature = &world->creatures[i];
        if (creature->safe_ticks > 0) {
            creature->safe_ticks--;
            make_move(world, creature,
                      culling_try_move(world, creature, keep_calm(world, creature)));
        } else if (species_of(creature->kind)->is_prey) {
            move_watchfully(world, creature);
        }
    }
}
