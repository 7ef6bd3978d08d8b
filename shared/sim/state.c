#include "sim/state.h"

#include "base/check.h"

EntityId world_new_id(World *world) {
    EntityId id = world->next_id;
    world->next_id = id == UINT32_MAX ? 1 : id + 1;
    return id;
}

Event *world_emit(World *world, EventType type, EntityId entity, Vec position) {
    CHECK(world->event_count < world->capacity.events);
    Event *event = &world->events[world->event_count++];
    *event = (Event){.type = type,
                     .seat = SEAT_NONE,
                     .other_seat = SEAT_NONE,
                     .entity = entity,
                     .position = position};
    return event;
}

Random world_random_for(const World *world, EntityId id) {
    return random_seeded(world->seed, (uint64_t)id << 32 | world->round.elapsed_ticks);
}

void world_file_creatures(World *world) {
    if (!world->sightings_are_current) {
        grid_clear(&world->sightings);
        /* Copies, which the compiler need not read again after each write to the grid. */
        const Grid grid = world->sightings;
        const uint32_t count = world->creature_count;
        for (uint32_t i = 0; i < count; i++) {
            grid_add_point(&grid, i, world->creatures[i].position);
        }
        world->sightings_are_current = true;
    }
}

Vec world_random_point(World *world, Fixed margin) {
    const Arena *arena = &world->motion.arena;
    Fixed inset = arena->wraps ? 0 : margin;
    Vec limit = {arena->width / 2 - inset, arena->height / 2 - inset};
    Fixed x = random_between(&world->random, -limit.x, limit.x);
    Fixed y = random_between(&world->random, -limit.y, limit.y);
    return arena_wrap(arena, (Vec){x, y});
}
