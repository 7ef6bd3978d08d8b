/* Angles and integer trigonometry. 0 points right, and counter-clockwise is positive. */
#pragma once

#include "base/fixed.h"

/* A full turn is 65536, so the signed difference is always the short way round. */
typedef uint16_t Angle;

enum { ANGLE_QUARTER = 16384, ANGLE_HALF = 32768, ANGLE_FULL = 65536 };

/* From -32767 to 32768: an about-turn goes counter-clockwise. */
static inline int32_t angle_offset(Angle from, Angle to) {
    int32_t offset = (Angle)(to - from);
    return offset > ANGLE_HALF ? offset - ANGLE_FULL : offset;
}

static inline Angle angle_add(Angle angle, int32_t offset) {
    return (Angle)((uint32_t)angle + (uint32_t)offset);
}

static inline Angle angle_turn_toward(Angle facing, Angle target, int32_t max_turn) {
    return angle_add(facing, clamp_i32(angle_offset(facing, target), -max_turn, max_turn));
}

Angle angle_from_degrees(Fixed degrees);

/* Above -180, up to 180. */
Fixed angle_to_degrees(Angle angle);

Vec vec_from_angle(Angle angle, Fixed length);

/* The zero vector points right. */
Angle vec_angle(Vec v);
