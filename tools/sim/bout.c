#include "tools/sim/bout.h"

#include <stdio.h>
#include <stdlib.h>

#include "base/memory.h"
#include "base/text.h"
#include "sim/inspect.h"

enum { BOT_STREAM = 0xB07, COMMANDS_PER_SEAT_MAX = 2 };

typedef struct Driver {
    BoutSnake snake;
    Bot bot;
    uint32_t turns_taken;
} Driver;

struct Bout {
    World *world;
    Tick first_tick;
    Driver *drivers; /* by seat, as are the players */
    PlayerInfo *players;
    ReplayLabel *labels;
    Command *commands;
    uint32_t player_count, label_count, command_count;
};

static bool place_things(Bout *bout, const BoutDef *def, Refusal *refusal) {
    bout->labels = memory_new(def->thing_count, sizeof *bout->labels);
    for (uint32_t i = 0; i < def->thing_count; i++) {
        const BoutThing *thing = &def->things[i];
        ReplayLabel *label = &bout->labels[bout->label_count++];
        text_copy(label->name, sizeof label->name, thing->name);
        label->entity = thing->is_prop
                            ? world_place_prop(bout->world, &thing->prop, &refusal->error)
                            : world_place_creature(bout->world, &thing->creature, &refusal->error);
        if (label->entity == 0) {
            refusal->thing = thing;
            return false;
        }
    }
    return true;
}

static bool starts_seated(const BoutSnake *snake) {
    return snake->placed && snake->join == 0;
}

static bool place_snake(World *world, Seat seat, const BoutSnake *snake, Error *error) {
    if (seat >= rules_seats(world_rules(world))) {
        return error_set(error, "there are more snakes than the %u seats", (unsigned)seat);
    }
    if (starts_seated(snake)) {
        return world_place_snake(world, seat, seat + 1U, &snake->def, error);
    }
    return !snake->placed || world_reserve_snake(world, seat, &snake->def, error);
}

static bool place_snakes(Bout *bout, const BoutDef *def, Refusal *refusal) {
    for (uint32_t i = 0; i < def->snake_count; i++) {
        if (!place_snake(bout->world, (Seat)i, &def->snakes[i], &refusal->error)) {
            refusal->snake = &def->snakes[i];
            return false;
        }
    }
    return true;
}

static uint32_t player_count(const BoutDef *def) {
    const Rules *rules = &def->world.rules;
    return max_u32(def->snake_count, min_u32((uint32_t)rules->bots, rules_seats(rules)));
}

static const char *filler_name(uint32_t seat, char name[NAME_SIZE]) {
    snprintf(name, NAME_SIZE, "bot%u", (unsigned)(seat + 1));
    return name;
}

bool bout_has_filler(const BoutDef *def, const char *name) {
    char filler[NAME_SIZE];
    for (uint32_t seat = def->snake_count; seat < player_count(def); seat++) {
        if (text_equal_folded(name, filler_name(seat, filler))) {
            return true;
        }
    }
    return false;
}

static Driver make_driver(const BoutDef *def, uint32_t seat, uint64_t seed) {
    if (seat < def->snake_count) {
        const BoutSnake *snake = &def->snakes[seat];
        return (Driver){.snake = *snake, .bot = bot_make(snake->bot, snake->skill, seed)};
    }
    Driver filler = {.snake.is_bot = true, .bot = bot_make_filler(seed)};
    filler_name(seat, filler.snake.name);
    return filler;
}

static void seat_drivers(Bout *bout, const BoutDef *def) {
    uint32_t count = player_count(def);
    bout->player_count = count;
    bout->drivers = memory_new(count, sizeof *bout->drivers);
    bout->players = memory_new(count, sizeof *bout->players);
    bout->commands = memory_new(COMMANDS_PER_SEAT_MAX * count, sizeof *bout->commands);
    Random seeds = random_seeded(def->world.seed, BOT_STREAM);
    for (uint32_t seat = 0; seat < count; seat++) {
        bout->drivers[seat] = make_driver(def, seat, random_u64(&seeds));
        const BoutSnake *snake = &bout->drivers[seat].snake;
        bout->players[seat] = (PlayerInfo){
            .id = seat + 1, .skin = (uint8_t)(seat % SKIN_COUNT), .is_bot = snake->is_bot};
        text_copy(bout->players[seat].name, NAME_SIZE, snake->name);
    }
}

Bout *bout_create(const BoutDef *def, Refusal *refusal) {
    *refusal = (Refusal){0};
    World *world = world_create(&def->world);
    if (world == NULL) {
        error_set(&refusal->error, "there is not enough memory for a world with these rules");
        return NULL;
    }
    Bout *bout = memory_new(1, sizeof *bout);
    bout->world = world;
    bout->first_tick = def->world.first_tick;
    if ((def->wave > 0 && !world_place_wave(world, def->wave, &refusal->error)) ||
        !place_things(bout, def, refusal) || !place_snakes(bout, def, refusal)) {
        bout_destroy(bout);
        return NULL;
    }
    seat_drivers(bout, def);
    return bout;
}

void bout_destroy(Bout *bout) {
    if (bout != NULL) {
        world_destroy(bout->world);
        free(bout->drivers);
        free(bout->players);
        free(bout->labels);
        free(bout->commands);
        free(bout);
    }
}

static void give(Bout *bout, Command command) {
    bout->commands[bout->command_count++] = command;
}

static void give_target(Bout *bout, Seat seat, Angle target) {
    give(bout, (Command){.type = COMMAND_STEER, .seat = seat, .target = target});
}

/* A respawn gives a snake a new target, and the script then gives it the old one again. */
static void follow_script(Bout *bout, Seat seat, Tick now) {
    Driver *driver = &bout->drivers[seat];
    const Turn *turns = driver->snake.turns;
    uint32_t taken_before = driver->turns_taken;
    while (driver->turns_taken < driver->snake.turn_count &&
           turns[driver->turns_taken].tick <= now) {
        driver->turns_taken++;
    }
    if (driver->turns_taken == 0) {
        return;
    }
    Angle target = turns[driver->turns_taken - 1].target;
    SnakeInfo snake = world_inspect_snake(bout->world, seat);
    if (driver->turns_taken > taken_before || (snake.alive && snake.target != target)) {
        give_target(bout, seat, target);
    }
}

static void ask_bot(Bout *bout, Seat seat) {
    Bot *bot = &bout->drivers[seat].bot;
    World *world = bout->world;
    if (bot_wants_view(bot, world_tick(world)) && world_self(world, seat).snake != 0) {
        give_target(bout, seat, bot_steer(bot, world_rules(world), world_view_from(world, seat)));
    }
}

static void drive(Bout *bout, Seat seat, Tick now) {
    const BoutSnake *snake = &bout->drivers[seat].snake;
    bool leaves = snake->leave != 0;
    if (now < snake->join || (leaves && now > snake->leave)) {
        return;
    }
    if (now == snake->join && !starts_seated(snake)) {
        give(bout, (Command){.type = COMMAND_JOIN, .seat = seat, .player = seat + 1U});
    }
    if (leaves && now == snake->leave) {
        give(bout, (Command){.type = COMMAND_LEAVE, .seat = seat});
    } else if (snake->is_bot) {
        ask_bot(bout, seat);
    } else {
        follow_script(bout, seat, now);
    }
}

Step bout_step(Bout *bout) {
    Tick now = world_tick(bout->world) - bout->first_tick;
    bout->command_count = 0;
    for (uint32_t seat = 0; seat < bout->player_count; seat++) {
        drive(bout, (Seat)seat, now);
    }
    Events events = world_step(bout->world, bout->commands, bout->command_count);
    return (Step){bout->commands, bout->command_count, events};
}

World *bout_world(const Bout *bout) {
    return bout->world;
}

Cast bout_cast(const Bout *bout) {
    return (Cast){bout->players, bout->labels, bout->player_count, bout->label_count};
}

World *bout_swap_world(Bout *bout, World *world) {
    World *old = bout->world;
    bout->world = world;
    return old;
}
