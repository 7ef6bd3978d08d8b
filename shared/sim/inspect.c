#include "sim/inspect.h"

#include "base/check.h"
#include "sim/mode.h"
#include "sim/pens.h"
#include "sim/snakes.h"

SnakeInfo world_inspect_snake(const World *world, Seat seat) {
    if (seat >= world->seat_count) {
        return (SnakeInfo){0};
    }
    const Snake *snake = &world->snakes[seat];
    return (SnakeInfo){.player = snake->player,
                       .id = snake->id,
                       .alive = snake->alive,
                       .shielded = snake->shield_ticks > 0,
                       .head = snake->head,
                       .target = snake->target,
                       .length = snake->length,
                       .hunger = snake_hunger(snake),
                       .tier = species_snake_tier(&world->rules, snake->length),
                       .score = snake->score};
}

uint32_t world_rank_seats(const World *world, RankedSeat *seats) {
    uint32_t count = 0;
    for (Seat seat = 0; seat < world->seat_count; seat++) {
        if (world->snakes[seat].player != 0) {
            seats[count++] = (RankedSeat){.seat = seat, .standing = world_standing(world, seat)};
        }
    }
    rank_sort(seats, count, rules_mode(&world->rules)->ranks_by);
    return count;
}

uint32_t world_creature_count(const World *world) {
    return world->creature_count;
}

CreatureInfo world_inspect_creature(const World *world, uint32_t index) {
    CHECK(index < world->creature_count);
    const Creature *creature = &world->creatures[index];
    CreatureInfo info = {.id = creature->id,
                         .kind = creature->kind,
                         .state = creature->state,
                         .position = creature->position,
                         .traits = creature->traits,
                         .tier = creature->tier,
                         .owner = creature->owner,
                         .prize = creature->prize,
                         .penned_by = SEAT_NONE,
                         .quarry = SEAT_NONE};
    for (uint32_t i = PENS_PER_CREATURE; i-- > 0;) {
        if (pens_find(world, creature->claims[i]) != NULL) {
            info.penned_by = creature->claims[i].seat;
        }
    }
    if (world->mode->inspect != NULL) {
        world->mode->inspect(world, &info);
    }
    return info;
}

void world_reverse_order(World *world) {
    grid_reverse(&world->heads);
    grid_reverse(&world->bodies);
    grid_reverse(&world->solids);
    grid_reverse(&world->scenery);
    grid_reverse(&world->sightings);
}
