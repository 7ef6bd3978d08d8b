/* Trapping. Prey runs directly away from a head, so it is caught if the body lies behind it. */
#pragma once

#include "bot/sight.h"

/* Outside the notice of any mouse if the body is long enough, else as wide as it allows. */
Fixed coil_radius(const Sight *sight);

/* Whether prey driven from this side would run into the viewer's body, before the tail has passed.
 * `spread` is how many of three lanes, the middle one first, have to be shut. */
bool coil_is_behind(const Sight *sight, const ViewCreature *prey, int32_t spread);
