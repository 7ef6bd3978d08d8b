/* Begins and ends snakes' lives, and tells the prey and the props of it. */
#pragma once

#include "sim/state.h"

void lifecycle_begin(World *world, Seat seat, const SnakeDef *def);

/* Brings waiting snakes in. One that finds no lane clear of walls and obstacles waits a tick. */
void lifecycle_spawn_due(World *world);

/* Drains hunger and shields by one tick, and kills whoever has starved. */
void lifecycle_age(World *world);

void lifecycle_kill(World *world, const Crash *crash);

/* The snake comes back after the respawn delay, unless spawns are off. */
void lifecycle_await_respawn(World *world, Seat seat);

/* Empties the seat, and leaves nothing behind. */
void lifecycle_leave(World *world, Seat seat);
