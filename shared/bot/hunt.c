/* The chaser and the trapper: which prey to go for and how, and what to do with none in sight. */
#include "bot/aim.h"
#include "bot/plans.h"
#include "bot/prey.h"

/* Moving with no prey in mind. */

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

/* Trapping. Prey runs directly away from a head, so it is caught if the body lies behind it. */

#define LANE_WIDTH FIXED(28)
#define FLIGHT_MAX FIXED(300)

enum { LANE_LEFT = 1, LANE_MIDDLE = 2, LANE_RIGHT = 4 };

/* Outside the notice of any mouse if the body is long enough, else as wide as it allows. */
static Fixed coil_radius(const Sight *sight) {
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

/* Whether prey driven from this side would run into the viewer's body, before the tail has passed.
 * `spread` is how many of three lanes, the middle one first, have to be shut. */
static bool coil_is_behind(const Sight *sight, const ViewCreature *prey, int32_t spread) {
    int32_t lanes = sight->body ? shut_lanes(sight, prey) : 0;
    int32_t sides = (lanes & LANE_LEFT ? 1 : 0) + (lanes & LANE_RIGHT ? 1 : 0);
    return (lanes & LANE_MIDDLE) && 1 + sides >= spread;
}

/* Choosing prey, and going for it. */

/* How far a snake goes after one prey before it tries another. */
#define PATIENCE FIXED(2000)
/* The way round a mouse and back in, which a trap adds to the way there. */
#define COIL_LENGTH FIXED(450)
#define CHASE_LENGTH FIXED(150)
#define JELLY_RANGE FIXED(400)

/* Lower is better. */
typedef int64_t (*PreyCost)(const Sight *sight, const ViewCreature *prey);

static int64_t nearness_cost(const Sight *sight, const ViewCreature *prey) {
    return rough_length(sight_offset(sight, prey->position));
}

/* Whether a rival's head is nearer to a place than the viewer's is. */
static bool is_contested(const Sight *sight, Vec position, Fixed distance) {
    Fixed range = min_i32(distance, 2 * sight->rules->mouse_awareness_max);
    for (uint32_t i = 0; i < sight->view->snake_count; i++) {
        const ViewSnake *snake = &sight->view->snakes[i];
        Vec gap = arena_delta(&sight->motion.arena, snake->head.position, position);
        if (snake != sight->body && rough_length(gap) < range) {
            return true;
        }
    }
    return false;
}

/* The way to go for each full meal. */
static int64_t effort_cost(const Sight *sight, const ViewCreature *prey) {
    Vec offset = sight_offset(sight, prey->position);
    Fixed distance = rough_length(offset);
    int64_t effort = distance + CHASE_LENGTH;
    if (!prey_can_be_run_down(sight, prey)) {
        Fixed radius = coil_radius(sight);
        Fixed too_tight = max_i32(prey_unnoticed_distance(sight) - radius, 0);
        Fixed cramped = max_i32(radius - sight_wall_clearance(sight, offset), 0);
        effort += COIL_LENGTH + 20 * (int64_t)too_tight + 10 * (int64_t)cramped;
    }
    if (is_contested(sight, prey->position, distance)) {
        /* In Waves the others are team-mates, and taking their prey gains nothing. */
        effort *= sight->view->round.wave > 0 ? 6 : 2;
    }
    return effort * FIXED_ONE / (prey_worth(sight, prey) + FIXED_ONE / 8);
}

static int64_t biased_cost(const Bot *bot, const ViewCreature *prey, int64_t cost) {
    if (prey->id == bot->given_up) {
        return cost * 4;
    }
    /* Work already done on a prey counts for it, which also stops a bot from dithering. */
    if (prey->id == bot->prey) {
        return bot->plan == BOT_CHASE ? cost * 2 / 3 : cost / 3;
    }
    return cost;
}

static const ViewCreature *best_prey(const Bot *bot, const Sight *sight, PreyCost cost_of) {
    const ViewCreature *best = NULL;
    int64_t best_cost = INT64_MAX;
    for (uint32_t i = 0; i < sight->view->creature_count; i++) {
        const ViewCreature *prey = &sight->view->creatures[i];
        /* No cost is much below the distance, so most prey needs no closer look. */
        if (!prey_is_food(sight, prey) ||
            biased_cost(bot, prey, nearness_cost(sight, prey)) >= best_cost) {
            continue;
        }
        int64_t cost = biased_cost(bot, prey, cost_of(sight, prey));
        if (cost < best_cost) {
            best = prey;
            best_cost = cost;
        }
    }
    return best;
}

static const ViewCreature *choose_prey(Bot *bot, const Sight *sight, PreyCost cost_of) {
    if (bot->prey != 0 && plan_travelled(sight, bot->prey_ticks) > PATIENCE) {
        bot->given_up = bot->prey;
        bot->prey = 0;
    }
    const ViewCreature *prey = best_prey(bot, sight, cost_of);
    if (prey && prey->id != bot->prey) {
        bot->prey_ticks = 0;
        plan_begin(bot, BOT_CHASE);
    }
    bot->prey = prey ? prey->id : 0;
    return prey;
}

SteeringWish plan_chaser(Bot *bot, const Sight *sight) {
    const ViewCreature *prey = choose_prey(bot, sight, nearness_cost);
    return prey ? prey_pursue(sight, prey) : plan_roam(bot, sight);
}

static BotPlan trapper_plan(const Bot *bot, const Sight *sight, const ViewCreature *prey) {
    if (bot->plan != BOT_CHASE && coil_is_behind(sight, prey, bot->plan == BOT_STRIKE ? 1 : 3)) {
        return BOT_STRIKE;
    }
    return prey_can_be_run_down(sight, prey) ? BOT_CHASE : BOT_COIL;
}

/* Jelly gives points but no food, so only a snake that has eaten goes for it. */
static const ViewProp *find_jelly(const Sight *sight) {
    if (sight->view->round.wave == 0 || sight->view->self.hunger < FIXED_ONE / 2) {
        return NULL;
    }
    for (uint32_t i = 0; i < sight->view->prop_count; i++) {
        const ViewProp *prop = &sight->view->props[i];
        Fixed distance = rough_length(sight_offset(sight, prop->position));
        if (prop->kind == PROP_JELLY && distance < JELLY_RANGE &&
            !is_contested(sight, prop->position, distance)) {
            return prop;
        }
    }
    return NULL;
}

static SteeringWish fetch_jelly(Bot *bot, const Sight *sight, const ViewProp *jelly) {
    Vec offset = sight_offset(sight, jelly->position);
    bot->prey = 0;
    return (SteeringWish){aim_to_reach(&sight->motion, sight->head.angle, offset, jelly->radius),
                          rough_length(offset)};
}

SteeringWish plan_trapper(Bot *bot, const Sight *sight) {
    const ViewProp *jelly = bot->plan == BOT_STRIKE ? NULL : find_jelly(sight);
    if (jelly) {
        return fetch_jelly(bot, sight, jelly);
    }
    const ViewCreature *prey = choose_prey(bot, sight, effort_cost);
    if (!prey) {
        return plan_roam(bot, sight);
    }
    BotPlan plan = trapper_plan(bot, sight, prey);
    Vec offset = sight_offset(sight, prey->position);
    if (plan == BOT_COIL && bot->plan != BOT_COIL) {
        bot->clockwise = aim_passes_clockwise(sight->head.angle, offset);
    }
    plan_begin(bot, plan);
    if (plan != BOT_COIL) {
        return prey_pursue(sight, prey);
    }
    return (SteeringWish){aim_to_orbit(offset, coil_radius(sight), bot->clockwise),
                          sight->turn_radius};
}
