#include "sim/population.h"

#include <string.h>

#include "sim/body.h"
#include "sim/creatures.h"
#include "sim/mode.h"
#include "sim/prey.h"
#include "sim/props.h"
#include "sim/snakes.h"

enum { SPAWN_TRIES = 16, STRAY_CHECK_TICKS = 15 };

void population_welcome(World *world, Seat seat) {
    uint32_t wanted = species_mouse_quota(&world->rules, world->snakes[seat].length);
    world->quotas[seat] = (Quota){.due_count = wanted};
}

static void turn_stray(World *world, Creature *creature) {
    creature_release(world, creature);
    creature->stray = true;
    creature->stray_ticks = motion_ticks_of(&world->motion, world->rules.stray_seconds);
}

void population_disown(World *world, Seat seat) {
    for (uint32_t i = 0; i < world->creature_count && world->quotas[seat].present > 0; i++) {
        if (world->creatures[i].owner == seat) {
            turn_stray(world, &world->creatures[i]);
        }
    }
    world->quotas[seat].due_count = 0;
}

static bool is_free_ground(const World *world, Vec point, Fixed wall_margin) {
    return world_is_inside(world, point, wall_margin) &&
           !props_solid_meets(world, point, &(Capsule){.radius = world->rules.mouse_radius});
}

Creature *population_add_stray(World *world, Vec place, Fixed tier, Fixed seconds) {
    if (!is_free_ground(world, place, 0)) {
        return NULL;
    }
    Traits traits = creature_draw_traits(world, CREATURE_MOUSE, tier);
    Creature *mouse = creature_add(world, CREATURE_MOUSE, place, &traits, tier);
    if (mouse != NULL) {
        mouse->stray = true;
        mouse->stray_ticks = motion_ticks_of(&world->motion, seconds);
    }
    return mouse;
}

void population_free_meals(World *world, Seat seat) {
    const Snake *snake = &world->snakes[seat];
    uint64_t share = (uint64_t)snake->meals * (uint64_t)world->rules.freed_share / FIXED_ONE;
    int32_t count =
        world->spawns_off ? 0 : (int32_t)min_u32((uint32_t)share, (uint32_t)world->rules.freed_max);
    Fixed tier = species_snake_tier(&world->rules, snake->length);
    for (int32_t i = 1; i <= count; i++) {
        Vec place = body_point_at(world, seat, body_length(snake) / (count + 1) * i);
        Creature *mouse = population_add_stray(world, place, tier, world->rules.stray_seconds);
        if (mouse != NULL) {
            mouse->freed = rules_have_pens(&world->rules);
            creature_begin(world, mouse, CREATURE_DAZED, world->rules.dazed_seconds);
        }
    }
}

static bool is_quiet_spot(const World *world, Vec point, const Traits *traits) {
    const Rules *rules = &world->rules;
    Fixed wall_margin = min_i32(rules->mouse_wall_clearance, world_shorter_side(world) / 4);
    Fixed notice = prey_notice(world, traits) + rules->eat_distance;
    if (!is_free_ground(world, point, wall_margin) ||
        snakes_nearest_head(world, point, notice).seat != SEAT_NONE) {
        return false;
    }
    PieceWalk walk =
        body_walk(world, point, (Vec){rules->mouse_radius, rules->mouse_radius}, SEAT_NONE);
    return !body_next_piece(&walk);
}

static Vec draw_point_near(World *world, Vec head) {
    /* A small arena has no point that is as far away as the rules ask. */
    Fixed nearest = min_i32(world->rules.mouse_spawn_distance_min, world_shorter_side(world) / 3);
    Fixed distance = random_between(&world->random, nearest, world->rules.mouse_spawn_distance_max);
    Angle direction = (Angle)random_below(&world->random, ANGLE_FULL);
    return arena_wrap(&world->motion.arena, vec_add(head, vec_from_angle(direction, distance)));
}

Creature *population_spawn_near(World *world, Seat seat) {
    const Snake *snake = &world->snakes[seat];
    Prey prey = {CREATURE_MOUSE, species_snake_tier(&world->rules, snake->length)};
    if (world->mode->vary_prey != NULL) {
        prey = world->mode->vary_prey(world, prey);
    }
    Traits traits = creature_draw_traits(world, prey.kind, prey.tier);
    for (int i = 0; i < SPAWN_TRIES; i++) {
        Vec point = draw_point_near(world, snake->head.position);
        if (is_quiet_spot(world, point, &traits)) {
            return creature_add(world, prey.kind, point, &traits, prey.tier);
        }
    }
    return NULL;
}

static void count_missing(World *world, Seat seat) {
    Quota *quota = &world->quotas[seat];
    uint32_t wanted = species_mouse_quota(&world->rules, world->snakes[seat].length);
    uint32_t missing = wanted - min_u32(wanted, quota->present);
    for (uint32_t i = 0; i < missing; i++) {
        if (i < quota->due_count) {
            count_down(&quota->due_ticks[i]);
        } else {
            quota->due_ticks[i] =
                motion_ticks_of(&world->motion, world->rules.mouse_respawn_seconds);
        }
    }
    quota->due_count = missing;
}

static void replace_missing(World *world, Seat seat) {
    Quota *quota = &world->quotas[seat];
    while (quota->due_count > 0 && quota->due_ticks[0] == 0) {
        Creature *creature = population_spawn_near(world, seat);
        if (creature == NULL) {
            return;
        }
        creature->owner = seat;
        quota->present++;
        quota->due_count--;
        memmove(quota->due_ticks, quota->due_ticks + 1,
                quota->due_count * sizeof *quota->due_ticks);
    }
}

static bool has_strayed(const World *world, const Creature *creature) {
    return creature->owner != SEAT_NONE &&
           arena_distance_squared(&world->motion.arena, creature->position,
                                  world->snakes[creature->owner].head.position) >
               fixed_squared(world->rules.stray_distance);
}

static bool may_disappear(const World *world, const Creature *stray) {
    return stray->stray_ticks == 0 && stray->state == CREATURE_PAUSE &&
           snakes_nearest_head(world, stray->position, world->rules.stray_clearance).seat ==
               SEAT_NONE;
}

/* Past the world's share of strays the oldest go at once, so that quotas always have room. */
static void check_strays(World *world) {
    uint32_t kept = 0;
    for (uint32_t i = world->creature_count; i-- > 0;) {
        Creature *creature = &world->creatures[i];
        if (has_strayed(world, creature)) {
            turn_stray(world, creature);
        } else if (creature->stray && !creature->gone) {
            creature->stray_ticks -= min_u32(creature->stray_ticks, STRAY_CHECK_TICKS);
            if (may_disappear(world, creature) || ++kept > world->capacity.strays) {
                creature_remove(world, creature);
            }
        }
    }
}

void population_update(World *world) {
    if (world->round.elapsed_ticks % STRAY_CHECK_TICKS == 0) {
        check_strays(world);
    }
    for (Seat seat = 0; seat < world->seat_count; seat++) {
        if (world->snakes[seat].alive) {
            count_missing(world, seat);
            replace_missing(world, seat);
        }
    }
}
