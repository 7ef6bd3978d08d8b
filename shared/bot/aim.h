/* The geometry of a head that can only turn so fast. Points are relative to the head. */
#pragma once

#include "sim/motion.h"

/* The radius of the circle that a head draws when it turns as hard as it can. */
Fixed aim_turn_radius(const Motion *motion);

/* The centre of that circle. */
Vec aim_turn_centre(const Motion *motion, Fixed turn_radius, Angle facing, bool clockwise);

/* The target for the shortest way that passes within `reach` of a point. */
Angle aim_to_reach(const Motion *motion, Angle facing, Vec point, Fixed reach);

/* The target that joins a circle along its tangent, and then follows it. */
Angle aim_to_orbit(Vec centre, Fixed radius, bool clockwise);

/* The way round a point that needs the least turning. */
bool aim_passes_clockwise(Angle facing, Vec point);
