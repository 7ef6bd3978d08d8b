#include "tools/sim/world_file.h"

#include <stdlib.h>
#include <string.h>

#include "base/memory.h"
#include "base/text.h"
#include "tools/sim/rerun.h"
#include "tools/sim/saves.h"

void world_players_add(WorldPlayers *players, const PlayerInfo *player) {
    uint32_t at = players->count;
    while (at > 0 && players->items[at - 1].id > player->id) {
        at--;
    }
    if (at > 0 && players->items[at - 1].id == player->id) {
        return;
    }
    players->items =
        memory_reserve(players->items, &players->capacity, players->count + 1, sizeof *player);
    memmove(players->items + at + 1, players->items + at, (players->count++ - at) * sizeof *player);
    players->items[at] = *player;
}

static void add_if_known(WorldPlayers *players, PlayerId id, const Names *names) {
    const PlayerInfo *player = id != 0 ? names_player(names, id) : NULL;
    if (player != NULL) {
        world_players_add(players, player);
    }
}

void world_players_gather(WorldPlayers *players, World *world, const Names *names) {
    for (uint32_t seat = 0; seat < rules_seats(world_rules(world)); seat++) {
        add_if_known(players, world_standing(world, (Seat)seat).player, names);
    }
    const View *view = world_view_all(world);
    for (uint32_t i = 0; i < view->prop_count; i++) {
        add_if_known(players, view->props[i].player, names);
    }
}

bool world_find_thing(World *world, EntityId entity, ScriptedThing *thing) {
    const View *view = world_view_all(world);
    for (uint32_t i = 0; i < view->creature_count; i++) {
        if (view->creatures[i].id == entity) {
            *thing = (ScriptedThing){.creature.kind = view->creatures[i].kind, .entity = entity};
            return true;
        }
    }
    for (uint32_t i = 0; i < view->prop_count; i++) {
        if (view->props[i].id == entity) {
            *thing = (ScriptedThing){
                .is_prop = true, .prop.kind = view->props[i].kind, .entity = entity};
            return true;
        }
    }
    return false;
}

/* A snake that the file does not know is called by its section. */
static void take_players(Rerun *rerun, MatchScript *def) {
    WorldPlayers players = {0};
    world_players_gather(&players, rerun->world, &rerun->names);
    for (uint32_t i = 0; i < def->snake_count; i++) {
        PlayerInfo newcomer = {.id = def->snakes[i].player, .is_bot = def->snakes[i].is_bot};
        text_copy(newcomer.name, sizeof newcomer.name, def->snakes[i].name);
        add_if_known(&players, newcomer.id, &rerun->names);
        world_players_add(&players, &newcomer);
    }
    def->saved.players = players.items;
    def->saved.player_count = players.count;
}

static bool is_taken(const MatchScript *def, const char *name) {
    bool taken = false;
    for (uint32_t i = 0; i < def->snake_count; i++) {
        taken |= text_equal_folded(def->snakes[i].name, name);
    }
    for (uint32_t i = 0; i < def->thing_count; i++) {
        taken |= text_equal_folded(def->things[i].name, name);
    }
    return taken;
}

static bool take_things(Rerun *rerun, MatchScript *def, Error *error) {
    const Cast *cast = &rerun->names.cast;
    uint32_t capacity = def->thing_count;
    for (uint32_t i = 0; i < cast->label_count; i++) {
        ScriptedThing thing;
        if (!world_find_thing(rerun->world, cast->labels[i].entity, &thing)) {
            continue;
        }
        if (is_taken(def, cast->labels[i].name)) {
            return error_set(error, "something in it is already called %s", cast->labels[i].name);
        }
        text_copy(thing.name, sizeof thing.name, cast->labels[i].name);
        def->things = memory_reserve(def->things, &capacity, def->thing_count + 1, sizeof thing);
        def->things[def->thing_count++] = thing;
    }
    return true;
}

static bool take_world(Rerun *rerun, Scenario *scenario, Error *error) {
    const ReplayInfo *info = replay_info(rerun->reader);
    if (!rerun->simulates) {
        return error_set(error, "it was saved under rules revision %u, and this is revision %u",
                         info->rules_revision, rules_revision(&info->rules));
    }
    if (rerun_next(rerun, error) != REPLAY_OK) {
        return false;
    }
    scenario->first_tick = world_tick(rerun->world);
    if (scenario->first_tick > TICKS_MAX - scenario->ticks) {
        return error_set(error, "it is at tick %u, and a scenario must end by tick %d",
                         scenario->first_tick, TICKS_MAX);
    }
    MatchScript *def = &scenario->match;
    def->world = (WorldDef){.rules = *world_rules(rerun->world), .seed = info->seed};
    def->saved.bytes = save_world(rerun->world, &def->saved.size);
    take_players(rerun, def);
    return take_things(rerun, def, error);
}

bool world_file_load(ReplaySource source, Scenario *scenario, Error *error) {
    ReplayReader *reader;
    if (replay_open(source, &reader, error) != REPLAY_OK) {
        return false;
    }
    Rerun rerun = rerun_begin(reader);
    rerun.skips_stream = true;
    bool taken = take_world(&rerun, scenario, error);
    rerun_end(&rerun);
    replay_close(reader);
    return taken;
}
