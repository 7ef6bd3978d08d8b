/* Moving with no prey in mind. */
#include "bot/plans.h"

#define WAYPOINT_REACH FIXED(150)
#define STROLL_LENGTH_MAX FIXED(1200)

static Vec random_waypoint(Bot *bot, const Arena *arena) {
    Fixed x = random_between(&bot->random, -arena->width / 3, arena->width / 3);
    Fixed y = random_between(&bot->random, -arena->height / 3, arena->height / 3);
    return (Vec){x, y};
}

SteeringWish plan_roam(Bot *bot, const Sight *sight) {
    if (bot->plan != BOT_ROAM || bot->plan_ticks == 0 ||
        plan_travelled(sight, bot->plan_ticks) > STROLL_LENGTH_MAX ||
        rough_length(sight_offset(sight, bot->waypoint)) < WAYPOINT_REACH) {
        bot->waypoint = random_waypoint(bot, &sight->motion.arena);
        bot->plan = BOT_ROAM;
        bot->plan_ticks = 0;
    }
    /* With nowhere to be, it takes wide and easy curves. */
    Angle bearing = vec_angle(sight_offset(sight, bot->waypoint));
    return (SteeringWish){angle_turn_toward(sight->head.angle, bearing, 3 * sight->motion.max_turn),
                          WISH_ONWARD};
}

SteeringWish plan_circler(Bot *bot, const Sight *sight) {
    int32_t turn = bot->clockwise ? -ANGLE_QUARTER : ANGLE_QUARTER;
    return (SteeringWish){angle_add(sight->head.angle, turn), 0};
}
