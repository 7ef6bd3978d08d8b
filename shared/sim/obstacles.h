/* When rocks and bushes come, and how large they are. */
#pragma once

#include "sim/state.h"

/* The most that the rules can bring into this arena. */
uint32_t obstacles_capacity(const World *world);

void obstacles_schedule(World *world);
void obstacles_spawn_due(World *world);
