#include "sim/prey.h"

#include "sim/creatures.h"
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

static void choose_state(World *world, Creature *creature, const NearHead *head, Fixed fear) {
    bool dazed = creature->state == CREATURE_DAZED && creature->state_ticks > 0;
    if (!dazed && head->distance_squared < fixed_squared(fear)) {
        if (creature->state != CREATURE_FLEE) {
            world_emit(world, EVENT_STARTLE, creature->id, creature->position)->seat = head->seat;
            creature_begin(world, creature, CREATURE_FLEE, 0);
        }
    } else if (creature->state_ticks == 0 && creature->state == CREATURE_PAUSE) {
        begin_walk(world, creature);
    } else if (creature->state_ticks == 0) {
        creature_begin(world, creature, CREATURE_PAUSE, creature->traits.pause_time);
    }
    count_down(&creature->state_ticks);
}

static Vec wanted_move(const World *world, const Creature *creature, const NearHead *head,
                       Fixed run_step) {
    if (creature->state == CREATURE_FLEE) {
        return motion_flee(&world->motion, (Vec){0}, head->offset, run_step);
    }
    return creature->state == CREATURE_WALK ? creature->stride : (Vec){0};
}

static void make_move(World *world, Creature *creature, Vec move) {
    Vec made = creature_try_move(world, creature->position, move);
    Vec to = arena_wrap(&world->motion.arena, vec_add(creature->position, made));
    if (world_is_inside(world, to, 0)) {
        creature->position = to;
        creature->velocity = made;
    } else if (creature->state == CREATURE_FLEE) {
        world_emit(world, EVENT_ESCAPE, creature->id, to);
        creature_remove(world, creature);
    } else {
        creature->velocity = (Vec){0};
    }
}

void prey_move(World *world) {
    for (uint32_t i = 0; i < world->creature_count; i++) {
        Creature *creature = &world->creatures[i];
        if (!species_of(creature->kind)->is_prey) {
            continue;
        }
        Fixed fear = fear_distance(world, creature);
        Fixed run_step = motion_step_of(&world->motion, creature_run_speed(creature));
        Fixed bite_reach = world->rules.eat_distance + world->motion.step + run_step;
        NearHead head = snakes_nearest_head(world, creature->position, max_i32(fear, bite_reach));

        choose_state(world, creature, &head, fear);
        make_move(world, creature, wanted_move(world, creature, &head, run_step));
        if (head.distance_squared <= fixed_squared(bite_reach) && !creature->gone) {
            world->in_reach[world->in_reach_count++] = i;
        }
    }
}
