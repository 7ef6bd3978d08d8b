/* Finds a creature's way round solids and bodies, out of pockets too. */
#pragma once

#include "sim/state.h"

/* False if the straight way to the goal is open. Otherwise `waypoint` is where to head for now:
 * along the shortest way, or toward the nearest place to a goal that is shut in.
 * The goal and the waypoint are relative to `from`. */
bool wayfinding_detour(World *world, Vec from, Vec goal, Vec *waypoint);
