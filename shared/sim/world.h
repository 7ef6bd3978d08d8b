/* One round of the game: integers only, deterministic, and allocating nothing during a step. */
#pragma once

#include "sim/command.h"

typedef struct World World;

typedef struct WorldDef {
    Rules rules; /* must pass rules_check */
    uint64_t seed;
    Tick first_tick;
    bool spawns_off; /* nothing appears but what is placed, and nobody respawns */
} WorldDef;

/* NULL if memory runs out. */
World *world_create(const WorldDef *def);
void world_destroy(World *world);

/* A world that shares nothing with this one, and goes on exactly as it would. NULL if memory runs
 * out. */
World *world_copy(const World *world);

/* Those of the last step, which a copy has too and a loaded world has not. */
Events world_events(const World *world);

/* Applies the commands in order and advances one tick. The events last until the next step.
 * Once the round is over, only the tick still counts up. */
Events world_step(World *world, const Command *commands, uint32_t command_count);

Tick world_tick(const World *world);
const Rules *world_rules(const World *world);
ViewRound world_round(const World *world);
Standing world_standing(const World *world, Seat seat);
ViewSelf world_self(const World *world, Seat seat);

/* Everything in the world, with no self: snakes by seat, the rest oldest first.
 * It lasts until the next step. */
const View *world_view_all(World *world);

/* What is on one seat's screen. It lasts until the next step or the next call. */
const View *world_view_from(World *world, Seat seat);

/* Makes the marks of creatures copied from world_view_all those that one seat sees. */
void world_mark_for(const World *world, Seat seat, ViewCreature *creatures, uint32_t count);

/* Covers all that a save holds. */
uint64_t world_hash(const World *world);

/* Returns the size of the save, and writes it only if that fits `capacity`.
 * A save has no checksum: the file that holds it needs one. */
size_t world_save(const World *world, uint8_t *bytes, size_t capacity);

/* NULL, with the reason, if the bytes are not a whole and sane save. */
World *world_load(const uint8_t *bytes, size_t size, Error *error);
