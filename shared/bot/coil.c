#include "bot/coil.h"

#include "bot/prey.h"

#define LANE_WIDTH FIXED(28)
#define FLIGHT_MAX FIXED(300)

enum { LANE_LEFT = 1, LANE_MIDDLE = 2, LANE_RIGHT = 4 };

Fixed coil_radius(const Sight *sight) {
    /* The body has to last for half a circle, and then for the strike across it. */
    Fixed affordable = sight->body ? (sight->body->length - LANE_WIDTH) / 5 : 0;
    return max_i32(min_i32(affordable, prey_unnoticed_distance(sight)), sight->turn_radius / 4 * 5);
}

static int32_t lane_of(Fixed across) {
    if (abs_i32(across) <= LANE_WIDTH / 2) {
        return LANE_MIDDLE;
    }
    if (abs_i32(across) > LANE_WIDTH * 3 / 2) {
        return 0;
    }
    return across > 0 ? LANE_LEFT : LANE_RIGHT;
}

static int32_t shut_lanes(const Sight *sight, const ViewCreature *prey) {
    const ViewSnake *body = sight->body;
    Vec offset = sight_offset(sight, prey->position);
    Fixed distance = vec_length(offset);
    Vec away = vec_scale(offset, FIXED_ONE, max_i32(distance, 1));
    uint32_t points = sight_body_points(sight, body);
    int32_t lanes = 0;
    for (uint32_t back = 0; back < points; back += 2) {
        Vec point =
            arena_delta(&sight->motion.arena, prey->position, trail_point(&body->trail, back));
        Fixed along = (Fixed)(vec_dot(away, point) / FIXED_ONE);
        Fixed lasts = body->length - (int32_t)back * sight->motion.spacing;
        if (along > 0 && along < FLIGHT_MAX &&
            lasts > distance + along - sight->rules->eat_distance) {
            lanes |= lane_of((Fixed)(vec_cross(away, point) / FIXED_ONE));
        }
    }
    return lanes;
}

bool coil_is_behind(const Sight *sight, const ViewCreature *prey, int32_t spread) {
    int32_t lanes = sight->body ? shut_lanes(sight, prey) : 0;
    int32_t sides = (lanes & LANE_LEFT ? 1 : 0) + (lanes & LANE_RIGHT ? 1 : 0);
    return (lanes & LANE_MIDDLE) && 1 + sides >= spread;
}
