/* The saved world that a scenario may start from. Its file is a replay of a single tick, which
   gives it a checksum, a rules revision, and the names of its players and things. */
#pragma once

#include "scenario/reader.h"
#include "tools/sim/names.h"

/* Does what a ScenarioContext's `load_world` must. */
bool world_file_load(ReplaySource source, Scenario *scenario, Error *error);

/* The players that a world mentions, in its seats and on its headstones, and any others. All zero
   is an empty list, and the items are the owner's to free(). */
typedef struct WorldPlayers {
    PlayerInfo *items; /* by rising id */
    uint32_t count, capacity;
} WorldPlayers;

/* Both pass over a player who is listed already, and the second one whom `names` lacks. */
void world_players_add(WorldPlayers *players, const PlayerInfo *player);
void world_players_gather(WorldPlayers *players, World *world, const Names *names);

/* Sets the thing's kind and entity. False if the world has no such creature or prop. */
bool world_find_thing(World *world, EntityId entity, ScriptedThing *thing);
