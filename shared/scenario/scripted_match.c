#include "scenario/scripted_match.h"

#include <stdio.h>
#include <stdlib.h>

#include "base/memory.h"
#include "base/text.h"
#include "sim/inspect.h"

enum { BOT_STREAM = 0xB07, COMMANDS_PER_SEAT_MAX = 2 };

typedef struct Driver {
    ScriptedSnake snake;
    Bot bot;
    Steerer steerer;
    uint32_t turns_taken;
} Driver;

struct ScriptedMatch {
    World *world;
    Tick first_tick;
    Driver *drivers; /* by seat, as are the players */
    PlayerInfo *players;
    ReplayLabel *labels;
    Command *commands;
    uint32_t player_count, label_count, command_count;
};

static bool place_things(ScriptedMatch *match, const MatchScript *def, ScriptRefusal *refusal) {
    match->labels = memory_new(def->thing_count, sizeof *match->labels);
    for (uint32_t i = 0; i < def->thing_count; i++) {
        const ScriptedThing *thing = &def->things[i];
        ReplayLabel *label = &match->labels[match->label_count++];
        text_copy(label->name, sizeof label->name, thing->name);
        label->entity = thing->is_prop
                            ? world_place_prop(match->world, &thing->prop, &refusal->error)
                            : world_place_creature(match->world, &thing->creature, &refusal->error);
        if (label->entity == 0) {
            refusal->thing = thing;
            return false;
        }
    }
    return true;
}

static bool starts_seated(const ScriptedSnake *snake) {
    return snake->placed && snake->join == 0;
}

static bool place_snake(World *world, Seat seat, const ScriptedSnake *snake, Error *error) {
    if (seat >= rules_seats(world_rules(world))) {
        return error_set(error, "there are more snakes than the %u seats", (unsigned)seat);
    }
    if (starts_seated(snake)) {
        return world_place_snake(world, seat, seat + 1U, &snake->def, error);
    }
    return !snake->placed || world_reserve_snake(world, seat, &snake->def, error);
}

static bool place_snakes(ScriptedMatch *match, const MatchScript *def, ScriptRefusal *refusal) {
    for (uint32_t i = 0; i < def->snake_count; i++) {
        if (!place_snake(match->world, (Seat)i, &def->snakes[i], &refusal->error)) {
            refusal->snake = &def->snakes[i];
            return false;
        }
    }
    return true;
}

static uint32_t player_count(const MatchScript *def) {
    const Rules *rules = &def->world.rules;
    return max_u32(def->snake_count, min_u32((uint32_t)rules->bots, rules_seats(rules)));
}

static const char *filler_name(uint32_t seat, char name[NAME_SIZE]) {
    snprintf(name, NAME_SIZE, "bot%u", (unsigned)(seat + 1));
    return name;
}

bool scripted_match_has_filler(const MatchScript *def, const char *name) {
    char filler[NAME_SIZE];
    for (uint32_t seat = def->snake_count; seat < player_count(def); seat++) {
        if (text_equal_folded(name, filler_name(seat, filler))) {
            return true;
        }
    }
    return false;
}

static Driver make_driver(const MatchScript *def, uint32_t seat, uint64_t seed) {
    if (seat < def->snake_count) {
        const ScriptedSnake *snake = &def->snakes[seat];
        return (Driver){.snake = *snake, .bot = bot_make(snake->bot, snake->skill, seed)};
    }
    Driver filler = {.snake.is_bot = true,
                     .bot =
                         bot_make_opponent((BotSkill)def->world.rules.bot_skill, LEVEL_NEW, seed)};
    filler_name(seat, filler.snake.name);
    return filler;
}

static void seat_drivers(ScriptedMatch *match, const MatchScript *def) {
    uint32_t count = player_count(def);
    match->player_count = count;
    match->drivers = memory_new(count, sizeof *match->drivers);
    match->players = memory_new(count, sizeof *match->players);
    match->commands = memory_new(COMMANDS_PER_SEAT_MAX * count, sizeof *match->commands);
    Random seeds = random_seeded(def->world.seed, BOT_STREAM);
    for (uint32_t seat = 0; seat < count; seat++) {
        match->drivers[seat] = make_driver(def, seat, random_u64(&seeds));
        const ScriptedSnake *snake = &match->drivers[seat].snake;
        match->players[seat] = (PlayerInfo){
            .id = seat + 1, .skin = (uint8_t)(seat % SKIN_COUNT), .is_bot = snake->is_bot};
        text_copy(match->players[seat].name, NAME_SIZE, snake->name);
    }
}

ScriptedMatch *scripted_match_create(const MatchScript *def, ScriptRefusal *refusal) {
    *refusal = (ScriptRefusal){0};
    World *world = world_create(&def->world);
    if (world == NULL) {
        error_set(&refusal->error, "there is not enough memory for a world with these rules");
        return NULL;
    }
    ScriptedMatch *match = memory_new(1, sizeof *match);
    match->world = world;
    match->first_tick = def->world.first_tick;
    if ((def->wave > 0 && !world_place_wave(world, def->wave, &refusal->error)) ||
        !place_things(match, def, refusal) || !place_snakes(match, def, refusal)) {
        scripted_match_destroy(match);
        return NULL;
    }
    seat_drivers(match, def);
    return match;
}

void scripted_match_destroy(ScriptedMatch *match) {
    if (match != NULL) {
        world_destroy(match->world);
        free(match->drivers);
        free(match->players);
        free(match->labels);
        free(match->commands);
        free(match);
    }
}

bool scripted_match_hand_over(ScriptedMatch *match, const char *name, Steerer steerer) {
    for (uint32_t i = 0; i < match->player_count; i++) {
        if (text_equal_folded(match->drivers[i].snake.name, name)) {
            match->drivers[i].steerer = steerer;
            match->players[i].is_bot = true;
            return true;
        }
    }
    return false;
}

static void give(ScriptedMatch *match, Command command) {
    match->commands[match->command_count++] = command;
}

static void give_target(ScriptedMatch *match, Seat seat, Angle target) {
    give(match, (Command){.type = COMMAND_STEER, .seat = seat, .target = target});
}

/* A respawn gives a snake a new target, and the script then gives it the old one again. */
static void follow_script(ScriptedMatch *match, Seat seat, Tick now) {
    Driver *driver = &match->drivers[seat];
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
    SnakeInfo snake = world_inspect_snake(match->world, seat);
    if (driver->turns_taken > taken_before || (snake.alive && snake.target != target)) {
        give_target(match, seat, target);
    }
}

static void ask_bot(ScriptedMatch *match, Seat seat) {
    Bot *bot = &match->drivers[seat].bot;
    World *world = match->world;
    if (bot_wants_view(bot, world_tick(world)) && world_self(world, seat).snake != 0) {
        give_target(match, seat, bot_steer(bot, world_rules(world), world_view_from(world, seat)));
    }
}

static void ask_steerer(ScriptedMatch *match, Seat seat) {
    const Steerer *steerer = &match->drivers[seat].steerer;
    Angle target;
    if (world_self(match->world, seat).snake != 0 &&
        steerer->steer(steerer->context, match->world, seat, &target)) {
        give_target(match, seat, target);
    }
}

static void drive(ScriptedMatch *match, Seat seat, Tick now) {
    const ScriptedSnake *snake = &match->drivers[seat].snake;
    bool leaves = snake->leave != 0;
    if (now < snake->join || (leaves && now > snake->leave)) {
        return;
    }
    if (now == snake->join && !starts_seated(snake)) {
        give(match, (Command){.type = COMMAND_JOIN, .seat = seat, .player = seat + 1U});
    }
    if (leaves && now == snake->leave) {
        give(match, (Command){.type = COMMAND_LEAVE, .seat = seat});
    } else if (match->drivers[seat].steerer.steer != NULL) {
        ask_steerer(match, seat);
    } else if (snake->is_bot) {
        ask_bot(match, seat);
    } else {
        follow_script(match, seat, now);
    }
}

Step scripted_match_plan(ScriptedMatch *match, Seat first) {
    Tick now = world_tick(match->world) - match->first_tick;
    match->command_count = 0;
    for (uint32_t seat = first; seat < match->player_count; seat++) {
        drive(match, (Seat)seat, now);
    }
    return (Step){.commands = match->commands, .command_count = match->command_count};
}

Step scripted_match_step(ScriptedMatch *match) {
    Step step = scripted_match_plan(match, 0);
    step.events = world_step(match->world, step.commands, step.command_count);
    return step;
}

World *scripted_match_world(const ScriptedMatch *match) {
    return match->world;
}

Cast scripted_match_cast(const ScriptedMatch *match) {
    return (Cast){match->players, match->labels, match->player_count, match->label_count};
}

World *scripted_match_swap_world(ScriptedMatch *match, World *world) {
    World *old = match->world;
    match->world = world;
    return old;
}
