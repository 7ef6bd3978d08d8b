#include "base/angle.h"

#include "base/check.h"

/* Series are evaluated with 30 fraction bits, far finer than their results. */
#define UNIT ((int64_t)1 << 30)

/* Taylor terms of sin(x * pi / 2) for x from 0 to 1, highest power first and without signs. */
static const uint64_t SINE_TERMS[] = {3864, 172272, 5026995, 85569306, 693598668, 1686629713};

/* Taylor terms of atan(x) in quarter turns, for x within tan(22.5 degrees) of 0. */
static const uint64_t ARCTANGENT_TERMS[] = {62142298,  75951697,  97652182,
                                            136713055, 227855092, 683565276};
#define TAN_EIGHTH_OF_HALF_TURN ((int64_t)444758426)

/* The terms alternate in sign, and each outweighs those before it. So the sum needs no sign, and
   its divisions are mere shifts. */
static inline int64_t odd_series(const uint64_t *terms, size_t count, int64_t x) {
    uint64_t square = (uint64_t)(x * x) / UNIT;
    uint64_t sum = terms[0];
#pragma GCC unroll 8
    for (size_t i = 1; i < count; i++) {
        sum = terms[i] - sum * square / UNIT;
    }
    return (int64_t)sum * x / UNIT;
}

static inline Fixed scaled_sine(Angle angle, Fixed length) {
    int32_t within_half = angle % ANGLE_HALF;
    int32_t from_axis = min_i32(within_half, ANGLE_HALF - within_half);
    int64_t sine = odd_series(SINE_TERMS, COUNT_OF(SINE_TERMS), from_axis * (UNIT / ANGLE_QUARTER));
    Fixed scaled = (Fixed)divide_rounded(sine * length, UNIT);
    return angle < ANGLE_HALF ? scaled : -scaled;
}

/* The angle of a slope from 0 to 1. */
static int32_t octant_angle(int64_t rise, int64_t run) {
    bool steep = rise * UNIT > run * TAN_EIGHTH_OF_HALF_TURN;
    int64_t slope = steep ? (rise - run) * UNIT / (rise + run) : rise * UNIT / run;
    int64_t quarters = odd_series(ARCTANGENT_TERMS, COUNT_OF(ARCTANGENT_TERMS), slope);
    return (int32_t)divide_rounded(quarters, UNIT / ANGLE_QUARTER) +
           (steep ? ANGLE_QUARTER / 2 : 0);
}

Angle angle_from_degrees(Fixed degrees) {
    return (Angle)(uint64_t)divide_rounded((int64_t)degrees * ANGLE_FULL, FIXED(360));
}

Fixed angle_to_degrees(Angle angle) {
    return (Fixed)divide_rounded((int64_t)angle_offset(0, angle) * FIXED(360), ANGLE_FULL);
}

Vec vec_from_angle(Angle angle, Fixed length) {
    return (Vec){scaled_sine(angle_add(angle, ANGLE_QUARTER), length), scaled_sine(angle, length)};
}

Angle vec_angle(Vec v) {
    int64_t across = v.x < 0 ? -(int64_t)v.x : v.x;
    int64_t up = v.y < 0 ? -(int64_t)v.y : v.y;
    if (across == 0 && up == 0) {
        return 0;
    }
    int32_t angle =
        up <= across ? octant_angle(up, across) : ANGLE_QUARTER - octant_angle(across, up);
    if (v.x < 0) {
        angle = ANGLE_HALF - angle;
    }
    return angle_add(0, v.y < 0 ? -angle : angle);
}
