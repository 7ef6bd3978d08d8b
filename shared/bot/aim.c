#include "bot/aim.h"

#include "bot/bot.h"

/* Larger than any field, and small enough that sums of squares cannot overflow. */
#define TURN_RADIUS_MAX FIXED(30000)

/* The other side of a right triangle; 0 if there is none. */
static Fixed other_side(Fixed hypotenuse, Fixed side) {
    int64_t squared = fixed_squared(hypotenuse) - fixed_squared(side);
    return squared > 0 ? (Fixed)square_root((uint64_t)squared) : 0;
}

static int32_t toward(bool clockwise, int32_t turn) {
    return clockwise ? -turn : turn;
}

Fixed aim_turn_radius(const Motion *motion) {
    /* The path is a regular polygon with sides of one step, and this is its circumradius. */
    Angle half_turn = (Angle)clamp_i32(motion->max_turn / 2, 1, ANGLE_QUARTER);
    Fixed sine = vec_from_angle(half_turn, FIXED(FIXED_ONE)).y;
    int64_t radius = (int64_t)motion->step * FIXED(FIXED_ONE / 2) / sine;
    return radius < TURN_RADIUS_MAX ? (Fixed)radius : TURN_RADIUS_MAX;
}

Vec aim_turn_centre(const Motion *motion, Fixed turn_radius, Angle facing, bool clockwise) {
    /* A head turns before it moves, which tilts the circle by half a tick's turn. */
    int32_t offset = toward(clockwise, ANGLE_QUARTER + motion->max_turn / 2);
    return vec_from_angle(angle_add(facing, offset), turn_radius);
}

/* Turning away from a point swings the near circle round the far one. This is the angle after
 * which the near circle runs through the point, by the law of cosines. */
static int32_t swing_needed(Vec inner, Vec outer, Vec point, Fixed radius, bool clockwise) {
    Vec to_point = vec_sub(point, outer);
    Fixed distance = max_i32(vec_length(to_point), 1);
    Fixed along = (Fixed)((3 * fixed_squared(radius) + fixed_squared(distance)) / distance / 2);
    int32_t spread = vec_angle((Vec){along, other_side(2 * radius, along)});
    int32_t lead = angle_offset(vec_angle(vec_sub(inner, outer)), vec_angle(to_point));
    return spread - toward(clockwise, lead);
}

Angle aim_to_reach(const Motion *motion, Angle facing, Vec point, Fixed reach) {
    if (vec_equal(point, (Vec){0, 0})) {
        return facing;
    }
    Angle bearing = vec_angle(point);
    bool clockwise = angle_offset(facing, bearing) < 0;
    Fixed radius = aim_turn_radius(motion);
    Vec inner = aim_turn_centre(motion, radius, facing, clockwise);
    if (vec_length_squared(vec_sub(point, inner)) >= fixed_squared(max_i32(radius - reach, 0))) {
        return bearing;
    }
    Vec outer = aim_turn_centre(motion, radius, facing, !clockwise);
    int32_t swing =
        clamp_i32(swing_needed(inner, outer, point, radius, clockwise), 1, ANGLE_QUARTER);
    return angle_add(facing, toward(!clockwise, swing));
}

Angle aim_to_orbit(Vec centre, Fixed radius, bool clockwise) {
    Fixed distance = vec_length(centre);
    Vec heading = distance > radius ? (Vec){other_side(distance, radius), radius}
                                    : (Vec){2 * (distance - radius), radius};
    return angle_add(vec_angle(centre), toward(!clockwise, vec_angle(heading)));
}

bool aim_passes_clockwise(Angle facing, Vec point) {
    return angle_offset(facing, vec_angle(point)) < 0;
}

Angle bot_aim_at(const Motion *motion, Pose head, Vec destination) {
    Vec point = arena_delta(&motion->arena, head.position, destination);
    return aim_to_reach(motion, head.angle, point, motion->step / 4);
}

Angle bot_aim_around(const Motion *motion, Pose head, Vec centre) {
    Vec point = arena_delta(&motion->arena, head.position, centre);
    /* A little wider than the tightest circle, which leaves some turning to correct with. */
    Fixed radius = aim_turn_radius(motion) / 8 * 9;
    return aim_to_orbit(point, radius, aim_passes_clockwise(head.angle, point));
}

Angle bot_aim_along(const Motion *motion, Pose head, Vec centre, Fixed radius, bool clockwise) {
    return aim_to_orbit(arena_delta(&motion->arena, head.position, centre), radius, clockwise);
}
