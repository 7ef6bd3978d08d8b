#include "scenario/scripted_match.h"

#include <stdio.h>
#include <stdlib.h>

#include "base/check.h"
#include "base/memory.h"
#include "base/text.h"
#include "sim/inspect.h"

enum { BOT_STREAM = 0xB07, COMMANDS_PER_SEAT_MAX = 2 };

typedef struct Driver {
    ScriptedSnake snake;
    Seat seat; /* SEAT_NONE while it has none in a saved world */
    uint32_t cast_index;
    Bot bot;
    Steerer steerer;
    uint32_t turns_taken;
} Driver;

struct ScriptedMatch {
    World *world;
    Tick first_tick;
    const SavedStart *saved; /* NULL for a new world */
    uint32_t changes_given;
    Driver *drivers; /* the script's snakes, and then the bots that fill the seats */
    PlayerInfo *players, *aliases;
    ReplayLabel *labels;
    Command *commands;
    uint32_t driver_count, player_count, label_count, command_count;
};

static int compare_labels(const void *a, const void *b) {
    EntityId first = ((const ReplayLabel *)a)->entity;
    EntityId second = ((const ReplayLabel *)b)->entity;
    return (first > second) - (first < second);
}

static EntityId place_thing(World *world, const ScriptedThing *thing, Error *error) {
    if (thing->entity != 0) {
        return thing->entity;
    }
    return thing->is_prop ? world_place_prop(world, &thing->prop, error)
                          : world_place_creature(world, &thing->creature, error);
}

static bool place_things(ScriptedMatch *match, const MatchScript *def, ScriptRefusal *refusal) {
    match->labels = memory_new(def->thing_count, sizeof *match->labels);
    for (uint32_t i = 0; i < def->thing_count; i++) {
        const ScriptedThing *thing = &def->things[i];
        ReplayLabel *label = &match->labels[match->label_count++];
        text_copy(label->name, sizeof label->name, thing->name);
        label->entity = place_thing(match->world, thing, &refusal->error);
        if (label->entity == 0) {
            refusal->thing = thing;
            return false;
        }
    }
    qsort(match->labels, match->label_count, sizeof *match->labels, compare_labels);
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
    uint32_t bots = def->saved.bytes != NULL ? 0 : (uint32_t)rules->bots;
    return max_u32(def->snake_count, min_u32(bots, rules_seats(rules)));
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

static void make_drivers(ScriptedMatch *match, const MatchScript *def) {
    uint32_t count = player_count(def);
    match->driver_count = count;
    match->drivers = memory_new(count, sizeof *match->drivers);
    match->commands = memory_new(COMMANDS_PER_SEAT_MAX * count + def->saved.change_count,
                                 sizeof *match->commands);
    Random seeds = random_seeded(def->world.seed, BOT_STREAM);
    for (uint32_t i = 0; i < count; i++) {
        match->drivers[i] = make_driver(def, i, random_u64(&seeds));
    }
}

static void seat_in_new_world(ScriptedMatch *match) {
    match->player_count = match->driver_count;
    match->players = memory_new(match->player_count, sizeof *match->players);
    for (uint32_t seat = 0; seat < match->player_count; seat++) {
        Driver *driver = &match->drivers[seat];
        driver->seat = (Seat)seat;
        driver->cast_index = seat;
        match->players[seat] = (PlayerInfo){
            .id = seat + 1, .skin = (uint8_t)(seat % SKIN_COUNT), .is_bot = driver->snake.is_bot};
        text_copy(match->players[seat].name, NAME_SIZE, driver->snake.name);
    }
}

/* SEAT_NONE if nobody in that list of seats is this player. */
static Seat find_seat(const PlayerId *seats, uint32_t count, PlayerId player) {
    for (uint32_t seat = 0; seat < count; seat++) {
        if (seats[seat] == player) {
            return (Seat)seat;
        }
    }
    return SEAT_NONE;
}

/* A world would ignore a change that does not fit, and one snake would then steer another's. */
static bool try_change(const MatchScript *def, const SeatChange *change, PlayerId *seats,
                       Error *error) {
    const ScriptedSnake *snake = &def->snakes[change->snake];
    uint32_t count = rules_seats(&def->world.rules);
    Seat seat = find_seat(seats, count, snake->player);
    if ((seat == SEAT_NONE) != (change->type == COMMAND_JOIN)) {
        return error_set(error, "%s has %s at tick %u", snake->name,
                         seat == SEAT_NONE ? "no seat" : "a seat already", (unsigned)change->tick);
    }
    if (change->type == COMMAND_LEAVE) {
        seats[seat] = 0;
    } else if (change->type == COMMAND_JOIN) {
        if (change->number >= count || seats[change->number] != 0) {
            return error_set(error, "seat %u is not free at tick %u; the seats are 0 to %u",
                             (unsigned)change->number, (unsigned)change->tick, (unsigned)count - 1);
        }
        seats[change->number] = snake->player;
    }
    return true;
}

static void cast_saved_world(ScriptedMatch *match) {
    const SavedStart *saved = match->saved;
    match->player_count = saved->player_count;
    match->players = memory_new(saved->player_count, sizeof *match->players);
    match->aliases = memory_new(saved->player_count, sizeof *match->aliases);
    for (uint32_t i = 0; i < saved->player_count; i++) {
        match->players[i] = saved->players[i];
        match->aliases[i] = (PlayerInfo){.id = saved->players[i].id, .name = "?"};
    }
    Cast cast = scripted_match_cast(match);
    for (uint32_t i = 0; i < match->driver_count; i++) {
        Driver *driver = &match->drivers[i];
        const PlayerInfo *player = cast_player(&cast, driver->snake.player);
        CHECK(player != NULL);
        driver->cast_index = (uint32_t)(player - match->players);
        text_copy(match->aliases[driver->cast_index].name, NAME_SIZE, driver->snake.name);
    }
}

static bool seat_in_saved_world(ScriptedMatch *match, const MatchScript *def,
                                ScriptRefusal *refusal) {
    cast_saved_world(match);
    uint32_t count = rules_seats(&def->world.rules);
    PlayerId *seats = memory_new(count, sizeof *seats);
    for (uint32_t seat = 0; seat < count; seat++) {
        seats[seat] = world_standing(match->world, (Seat)seat).player;
    }
    for (uint32_t i = 0; i < match->driver_count; i++) {
        match->drivers[i].seat = find_seat(seats, count, def->snakes[i].player);
    }
    for (uint32_t i = 0; i < def->saved.change_count && refusal->change == NULL; i++) {
        const SeatChange *change = &def->saved.changes[i];
        refusal->change = try_change(def, change, seats, &refusal->error) ? NULL : change;
    }
    free(seats);
    return refusal->change == NULL;
}

static bool set_up(ScriptedMatch *match, const MatchScript *def, ScriptRefusal *refusal) {
    if ((def->wave > 0 && !world_place_wave(match->world, def->wave, &refusal->error)) ||
        !place_things(match, def, refusal)) {
        return false;
    }
    make_drivers(match, def);
    if (match->saved != NULL) {
        return seat_in_saved_world(match, def, refusal);
    }
    seat_in_new_world(match);
    return place_snakes(match, def, refusal);
}

ScriptedMatch *scripted_match_create(const MatchScript *def, ScriptRefusal *refusal) {
    *refusal = (ScriptRefusal){0};
    const SavedStart *saved = def->saved.bytes != NULL ? &def->saved : NULL;
    World *world = saved != NULL ? world_load(saved->bytes, saved->size, &refusal->error)
                                 : world_create(&def->world);
    if (world == NULL && saved == NULL) {
        error_set(&refusal->error, "there is not enough memory for a world with these rules");
    }
    if (world == NULL) {
        return NULL;
    }
    ScriptedMatch *match = memory_new(1, sizeof *match);
    *match = (ScriptedMatch){.world = world, .first_tick = def->world.first_tick, .saved = saved};
    if (!set_up(match, def, refusal)) {
        scripted_match_destroy(match);
        return NULL;
    }
    return match;
}

void scripted_match_destroy(ScriptedMatch *match) {
    if (match != NULL) {
        world_destroy(match->world);
        free(match->drivers);
        free(match->players);
        free(match->aliases);
        free(match->labels);
        free(match->commands);
        free(match);
    }
}

bool scripted_match_hand_over(ScriptedMatch *match, const char *name, Steerer steerer) {
    for (uint32_t i = 0; i < match->driver_count; i++) {
        if (text_equal_folded(match->drivers[i].snake.name, name)) {
            match->drivers[i].steerer = steerer;
            match->players[match->drivers[i].cast_index].is_bot = true;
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
static void follow_script(ScriptedMatch *match, Driver *driver, Tick now) {
    Seat seat = driver->seat;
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

static void ask_bot(ScriptedMatch *match, Bot *bot, Seat seat) {
    World *world = match->world;
    if (bot_wants_view(bot, world_tick(world)) && world_self(world, seat).snake != 0) {
        give_target(match, seat, bot_steer(bot, world_rules(world), world_view_from(world, seat)));
    }
}

static void ask_steerer(ScriptedMatch *match, const Steerer *steerer, Seat seat) {
    Angle target;
    if (world_self(match->world, seat).snake != 0 &&
        steerer->steer(steerer->context, match->world, seat, &target)) {
        give_target(match, seat, target);
    }
}

static void steer(ScriptedMatch *match, Driver *driver, Tick now) {
    if (driver->steerer.steer != NULL) {
        ask_steerer(match, &driver->steerer, driver->seat);
    } else if (driver->snake.is_bot) {
        ask_bot(match, &driver->bot, driver->seat);
    } else {
        follow_script(match, driver, now);
    }
}

static void drive(ScriptedMatch *match, Driver *driver, Tick now) {
    const ScriptedSnake *snake = &driver->snake;
    Seat seat = driver->seat;
    bool leaves = snake->leave != 0;
    if (now < snake->join || (leaves && now > snake->leave)) {
        return;
    }
    if (now == snake->join && !starts_seated(snake)) {
        give(match, (Command){.type = COMMAND_JOIN, .seat = seat, .player = seat + 1U});
    }
    if (leaves && now == snake->leave) {
        give(match, (Command){.type = COMMAND_LEAVE, .seat = seat});
    } else {
        steer(match, driver, now);
    }
}

static void change_seats(ScriptedMatch *match, Tick now) {
    const SavedStart *saved = match->saved;
    while (match->changes_given < saved->change_count &&
           saved->changes[match->changes_given].tick <= now) {
        const SeatChange *change = &saved->changes[match->changes_given++];
        Driver *driver = &match->drivers[change->snake];
        bool joins = change->type == COMMAND_JOIN;
        Seat seat = joins ? (Seat)change->number : driver->seat;
        give(match, (Command){.type = change->type,
                              .seat = seat,
                              .player = joins ? driver->snake.player : change->number});
        driver->seat = change->type == COMMAND_LEAVE ? SEAT_NONE : seat;
    }
}

Step scripted_match_plan(ScriptedMatch *match, Seat first) {
    Tick now = world_tick(match->world) - match->first_tick;
    match->command_count = 0;
    if (match->saved != NULL) {
        change_seats(match, now);
    }
    for (uint32_t i = first; i < match->driver_count; i++) {
        Driver *driver = &match->drivers[i];
        if (match->saved == NULL) {
            drive(match, driver, now);
        } else if (driver->seat != SEAT_NONE) {
            steer(match, driver, now);
        }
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
    return (Cast){match->players, match->labels, match->player_count, match->label_count,
                  match->aliases};
}

static int compare_players(const void *a, const void *b) {
    PlayerId first = ((const PlayerInfo *)a)->id;
    PlayerId second = ((const PlayerInfo *)b)->id;
    return (first > second) - (first < second);
}

const PlayerInfo *cast_player(const Cast *cast, PlayerId player) {
    PlayerInfo key = {.id = player};
    return cast->player_count > 0
               ? bsearch(&key, cast->players, cast->player_count, sizeof key, compare_players)
               : NULL;
}

World *scripted_match_swap_world(ScriptedMatch *match, World *world) {
    World *old = match->world;
    match->world = world;
    return old;
}
