#include "sim/world.h"

#include "base/check.h"
#include "sim/contacts.h"
#include "sim/creatures.h"
#include "sim/lifecycle.h"
#include "sim/mode.h"
#include "sim/nests.h"
#include "sim/obstacles.h"
#include "sim/pens.h"
#include "sim/population.h"
#include "sim/prey.h"
#include "sim/props.h"
#include "sim/snakes.h"

World *world_create(const WorldDef *def) {
    Error error;
    CHECK(rules_check(&def->rules, &error));
    World *world = world_allocate(def);
    if (world == NULL) {
        return NULL;
    }
    world->tick = def->first_tick;
    world->random = random_seeded(def->seed, 0);
    world->next_id = 1;
    obstacles_schedule(world);
    nests_schedule(world);
    if (world->mode->begin != NULL) {
        world->mode->begin(world);
    }
    return world;
}

static void join(World *world, Seat seat, PlayerId player) {
    Snake *snake = &world->snakes[seat];
    snake->player = player;
    if (snake->reserved) {
        snake->reserved = false;
        lifecycle_begin(world, seat, &snake->reservation);
        world_emit(world, EVENT_SPAWN, snake->id, snake->head.position)->seat = seat;
    } else if (world->mode->admits == NULL || world->mode->admits(world)) {
        snake->respawn_ticks = 1;
    }
}

static void restore_record(World *world, const Command *command) {
    Snake *snake = &world->snakes[command->seat];
    if (command->type == COMMAND_CREDIT) {
        snake_add_score(snake, command->player);
    } else if (command->type == COMMAND_AWAIT) {
        snake->deaths++;
        lifecycle_await_respawn(world, command->seat);
    } else if (command->type == COMMAND_FORFEIT) {
        snake->deaths++;
        snake->respawn_ticks = 0;
        if (world->mode->forfeit != NULL) {
            world->mode->forfeit(world, command->seat);
        }
    }
}

static void apply_command(World *world, const Command *command) {
    if (command->seat >= world->seat_count) {
        return;
    }
    Snake *snake = &world->snakes[command->seat];
    if (command->type == COMMAND_STEER && snake->alive) {
        snake->target = command->target;
    } else if (command->type == COMMAND_JOIN && snake->player == 0 && command->player != 0) {
        join(world, command->seat, command->player);
    } else if (command->type == COMMAND_LEAVE && snake->player != 0) {
        lifecycle_leave(world, command->seat);
    } else if (snake->player != 0 && !snake->alive) {
        restore_record(world, command);
    }
}

static bool is_ancient(const World *world, EntityId id) {
    return world->next_id - id > UINT32_MAX / 2;
}

/* Lists are ordered by the age of their ids, so new ids must never come round to one in use.
   Whatever is two billion ids old therefore goes. In practice only a damaged save holds such. */
static void retire_ancient_ids(World *world) {
    while (world->prop_count > 0 && is_ancient(world, world->props[0].id)) {
        props_remove(world, 0);
    }
    for (uint32_t i = 0; i < world->creature_count && is_ancient(world, world->creatures[i].id);
         i++) {
        creature_remove(world, &world->creatures[i]);
    }
    creatures_sweep(world);
}

static void move_everything(World *world) {
    snakes_move(world);
    prey_move(world);
    if (world->mode->move != NULL) {
        world->mode->move(world);
    }
}

static void restock(World *world) {
    if (!world->spawns_off) {
        population_update(world);
        obstacles_spawn_due(world);
    }
    nests_update(world);
    creatures_sweep(world);
}

/* Nothing moves from here on, so nothing may look as if it does. */
static void end_round(World *world, Seat winner) {
    world->round.phase = ROUND_OVER;
    for (Seat seat = 0; seat < world->seat_count; seat++) {
        world->snakes[seat].turn = 0;
        world->snakes[seat].respawn_ticks = 0;
    }
    for (uint32_t i = 0; i < world->creature_count; i++) {
        world->creatures[i].velocity = (Vec){0};
    }
    world_emit(world, EVENT_ROUND_OVER, 0, (Vec){0})->seat = winner;
}

static void play_tick(World *world, const Command *commands, uint32_t command_count) {
    world->round.elapsed_ticks++;
    retire_ancient_ids(world);
    for (uint32_t i = 0; i < command_count; i++) {
        apply_command(world, &commands[i]);
    }
    lifecycle_spawn_due(world);
    move_everything(world);

    /* Find first, resolve after: the order of seats must not decide who dies or who eats. */
    contacts_find(world);
    contacts_resolve(world);

    lifecycle_age(world);
    pens_update(world);
    props_age(world);
    world->mode->advance(world);
    restock(world);

    Seat winner = SEAT_NONE;
    if (world->mode->is_over(world, &winner)) {
        end_round(world, winner);
    }
}

Events world_step(World *world, const Command *commands, uint32_t command_count) {
    world->tick++;
    world->event_count = 0;
    world_forget_views(world);
    if (world->round.phase == ROUND_PLAYING) {
        play_tick(world, commands, command_count);
    }
    return (Events){world->events, world->event_count};
}
