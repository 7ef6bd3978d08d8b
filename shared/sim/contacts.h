/* What heads have hit and caught along this tick's move. */
#pragma once

#include "sim/state.h"

/* Changes nothing but the lists of crashes and bites, so no snake's luck depends on its seat. */
void contacts_find(World *world);

void contacts_resolve(World *world);

/* The snake able to eat whose head passed nearest to a moving thing, if within the distance. */
Seat contacts_nearest_mouth(const World *world, EntityId id, Vec position, Vec velocity,
                            Fixed distance);
