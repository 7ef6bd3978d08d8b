#include "sim/obstacles.h"

#include "sim/props.h"

enum { OBSTACLES_MAX = 16384, WAIT_TICKS_MAX = 1 << 29, RETRY_TICKS = TICKS_PER_SECOND / 2 };

static int64_t cover_limit(const World *world) {
    return world_area(world) * world->rules.obstacle_cover_percent / FIXED(100);
}

uint32_t obstacles_capacity(const World *world) {
    int64_t most = cover_limit(world) / props_area(world->rules.obstacle_radius_min);
    return most < OBSTACLES_MAX ? (uint32_t)most : OBSTACLES_MAX;
}

void obstacles_schedule(World *world) {
    int64_t for_one_view = motion_ticks_of(&world->motion, world->rules.obstacle_seconds);
    int64_t mean = for_one_view * VIEW_WIDTH * VIEW_HEIGHT / world_area(world);
    int32_t bounded = mean < WAIT_TICKS_MAX ? (int32_t)mean : WAIT_TICKS_MAX;
    int32_t wait = random_between(&world->random, bounded - bounded / 2, bounded + bounded / 2);
    world->obstacle_ticks = (uint32_t)wait;
}

void obstacles_spawn_due(World *world) {
    const Rules *rules = &world->rules;
    count_down(&world->obstacle_ticks);
    if (world->obstacle_ticks > 0 || rules->obstacle_seconds == 0) {
        return;
    }
    PropKind kind = random_below(&world->random, 2) == 0 ? PROP_ROCK : PROP_BUSH;
    Fixed radius =
        random_between(&world->random, rules->obstacle_radius_min, rules->obstacle_radius_max);
    if (world->cover + props_area(radius) > cover_limit(world) ||
        props_announce(world, kind, radius)) {
        obstacles_schedule(world);
    } else {
        world->obstacle_ticks = RETRY_TICKS;
    }
}
