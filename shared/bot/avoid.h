/* Staying alive. A snake may cross itself, so it is safe wherever it has room to circle: a heading
 * is good if the way is clear up to such a place. */
#pragma once

#include "bot/sight.h"

/* What a bot would do if nothing were in its way. */
typedef struct SteeringWish {
    Angle heading;
    Fixed distance; /* how far it means to hold that heading */
} SteeringWish;

#define WISH_ONWARD FIXED(VIEW_WIDTH)

/* The heading nearest to the wish that is safe, or else the least dangerous one. */
Angle avoid_hazards(const Sight *sight, SteeringWish wish);

/* Whether a heading has a good stretch of clear way, with no wall or rival's head about. */
bool avoid_feels_safe(const Sight *sight, Angle heading);
