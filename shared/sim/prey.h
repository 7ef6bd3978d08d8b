/* How mice and their like walk, pause, flee and escape. */
#pragma once

#include "sim/state.h"

/* Moves all prey, and lists in `in_reach` those that a head may have met. */
void prey_move(World *world);

/* A head nearer than this startles a creature with these traits. */
Fixed prey_notice(const World *world, const Traits *traits);
