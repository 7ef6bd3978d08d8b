/* Brings waiting snakes into the arena, where they have room to start. */
#pragma once

#include "sim/state.h"

/* A snake for which no lane is clear of walls and obstacles waits for the next tick. */
void arrivals_spawn_due(World *world);
