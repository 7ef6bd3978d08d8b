/* Keeps each snake's quota of prey near it, and lets strays go. */
#pragma once

#include "sim/state.h"

/* A new snake does not wait for its first prey. */
void population_welcome(World *world, Seat seat);

void population_disown(World *world, Seat seat);

/* A mouse of nobody's, which may disappear after so long. NULL for want of a place or room. */
Creature *population_add_stray(World *world, Vec place, Fixed tier, Fixed seconds);

/* Lets out some of what a dying snake ate, as far as there is room. */
void population_free_meals(World *world, Seat seat);

/* Prey of the mode's choosing near this snake, not yet its own. NULL for want of a place or room.
 */
Creature *population_spawn_near(World *world, Seat seat);

/* Prey that finds no place or no room is tried again on the next tick. */
void population_update(World *world);
