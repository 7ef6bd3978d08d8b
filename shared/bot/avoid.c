#include "bot/avoid.h"

#include "bot/aim.h"
#include "bot/bot.h"
#include "bot/hazards.h"

enum {
    /* A bot with nothing to gain keeps this many probes clear; after prey, it dares go down to
     * the second figure. */
    PROBES_AT_EASE = 7,
    PROBES_DARING = 4,
    ESCAPE_STRIDE = 2,

    HEADING_STEP = ANGLE_FULL / 20,
    /* One unit of cost is this much of a detour. */
    ANGLE_PER_COST = 64,
    /* The cost of a path that ends with no room to circle: more than any detour. */
    DEAD_END_COST = 8000,
    /* These count at each probe, beside the square of how deep it is in a margin. */
    LIKELY_CRASH_COST = 300,
    CRASH_COST = 3000,
};

typedef struct Outlook {
    const Sight *sight;
    Hazards hazards;
    int32_t clear_probes;
} Outlook;

static int64_t graze_cost(Fixed depth) {
    int64_t units = depth / FIXED_ONE + 1;
    return units * units;
}

static int64_t wall_cost(const Sight *sight, Vec place) {
    Fixed gap = sight_wall_clearance(sight, place) - sight->rules->snout_radius;
    return gap >= HAZARD_MARGIN ? 0 : graze_cost(HAZARD_MARGIN - gap) + (gap < 0 ? CRASH_COST : 0);
}

static int64_t hazard_cost(const Hazard *hazard, Vec place, int32_t probe) {
    int64_t squared = vec_length_squared(vec_sub(place, hazard->offset));
    int64_t overlap = fixed_squared(hazard->radius) - squared;
    if (overlap <= 0 || probe < hazard->first_probe || probe > hazard->last_probe) {
        return 0;
    }
    int64_t crash = hazard->is_guess ? LIKELY_CRASH_COST : CRASH_COST;
    return graze_cost((Fixed)(overlap / hazard->radius / 2)) +
           (squared < fixed_squared(hazard->core) ? crash : 0);
}

static int64_t place_cost(const Outlook *outlook, Vec place, int32_t probe) {
    int64_t cost = wall_cost(outlook->sight, place);
    for (uint32_t i = 0; i < outlook->hazards.count; i++) {
        cost += hazard_cost(&outlook->hazards.items[i], place, probe);
    }
    /* What comes sooner is surer, and leaves less time to think again. */
    return cost * (PROBE_COUNT + 2 - probe);
}

static bool circle_is_clear(const Outlook *outlook, Pose pose, bool clockwise, int32_t probe) {
    const Sight *sight = outlook->sight;
    const Hazards *hazards = &outlook->hazards;
    Fixed radius = sight->turn_radius;
    Vec centre =
        vec_add(pose.position, aim_turn_centre(&sight->motion, radius, pose.angle, clockwise));
    if (sight_wall_clearance(sight, centre) < radius + sight->rules->snout_radius + HAZARD_MARGIN) {
        return false;
    }
    for (uint32_t i = 0; i < hazards->count; i++) {
        const Hazard *hazard = &hazards->items[i];
        int64_t squared = vec_length_squared(vec_sub(centre, hazard->offset));
        Fixed room = hazard->radius - HAZARD_MARGIN / 2;
        if (squared < fixed_squared(radius + room) && probe <= hazard->last_probe &&
            squared >= fixed_squared(max_i32(radius - room, 0))) {
            return false;
        }
    }
    return true;
}

static bool can_escape(const Outlook *outlook, Pose pose, int32_t probe) {
    int32_t spare = probe - outlook->clear_probes;
    return spare >= 0 && spare % ESCAPE_STRIDE == 0 &&
           (circle_is_clear(outlook, pose, false, probe) ||
            circle_is_clear(outlook, pose, true, probe));
}

/* One probe further, along the chord of the turn. */
static Pose advance(const Sight *sight, Pose pose, Angle heading) {
    const Motion *motion = &sight->motion;
    int32_t turn_max = motion->max_turn * motion->lay_ticks;
    int32_t turn = clamp_i32(angle_offset(pose.angle, heading), -turn_max, turn_max);
    Angle chord = angle_add(pose.angle, (turn + turn / motion->lay_ticks) / 2);
    return (Pose){vec_add(pose.position, vec_from_angle(chord, sight->motion.spacing)),
                  angle_add(pose.angle, turn)};
}

/* Stops counting at `limit`, since a path that costs so much has lost already. */
static int64_t path_cost(const Outlook *outlook, Angle heading, int64_t limit) {
    Pose pose = {.angle = outlook->sight->head.angle};
    int64_t cost = 0;
    for (int32_t probe = 1; probe <= PROBE_COUNT && cost < limit; probe++) {
        pose = advance(outlook->sight, pose, heading);
        cost += place_cost(outlook, pose.position, probe);
        if (can_escape(outlook, pose, probe)) {
            return cost;
        }
    }
    return cost + DEAD_END_COST;
}

/* Counting the turn from where the head points now keeps a bot to the side that it has chosen. */
static int64_t detour_cost(const Sight *sight, Angle wanted, Angle heading) {
    int32_t astray = abs_i32(angle_offset(wanted, heading));
    int32_t effort = abs_i32(angle_offset(sight->head.angle, heading));
    return (astray + effort * 3 / 4) / ANGLE_PER_COST;
}

static Angle best_detour(const Outlook *outlook, Angle wanted, int64_t wanted_risk) {
    const Sight *sight = outlook->sight;
    Angle best = wanted;
    int64_t best_cost = wanted_risk + detour_cost(sight, wanted, wanted);
    /* Straight on comes first, then ever harder turns to each side. */
    for (int32_t i = 1; i < ANGLE_FULL / HEADING_STEP; i++) {
        Angle heading = angle_add(sight->head.angle, i / 2 * (i % 2 ? 1 : -1) * HEADING_STEP);
        int64_t cost = detour_cost(sight, wanted, heading);
        if (cost < best_cost) {
            cost += path_cost(outlook, heading, best_cost - cost);
        }
        if (cost < best_cost) {
            best = heading;
            best_cost = cost;
        }
    }
    return best;
}

/* Fills it in place, since it is too large to zero or copy for every thought. */
static void look_out(Outlook *outlook, const Sight *sight, Fixed distance) {
    outlook->sight = sight;
    outlook->clear_probes =
        clamp_i32(distance / sight->motion.spacing, PROBES_DARING, PROBES_AT_EASE);
    hazards_gather(&outlook->hazards, sight);
}

static bool is_near_a_wall(const Outlook *outlook) {
    Fixed reach = outlook->hazards.range + outlook->sight->rules->snout_radius + HAZARD_MARGIN;
    return sight_wall_clearance(outlook->sight, (Vec){0, 0}) < reach;
}

static int64_t risk_of(const Outlook *outlook, Angle heading) {
    bool in_the_open = outlook->hazards.count == 0 && !is_near_a_wall(outlook);
    return in_the_open ? 0 : path_cost(outlook, heading, INT64_MAX);
}

Angle avoid_hazards(const Sight *sight, SteeringWish wish) {
    Outlook outlook;
    look_out(&outlook, sight, wish.distance);
    int64_t risk = risk_of(&outlook, wish.heading);
    return risk == 0 ? wish.heading : best_detour(&outlook, wish.heading, risk);
}

bool avoid_feels_safe(const Sight *sight, Angle heading) {
    Outlook outlook;
    look_out(&outlook, sight, WISH_ONWARD);
    return !outlook.hazards.has_oncoming && !is_near_a_wall(&outlook) &&
           risk_of(&outlook, heading) == 0;
}

Angle bot_avoid_hazards(const Rules *rules, const View *view, Angle wanted) {
    if (view->self.snake == 0) {
        return wanted;
    }
    Sight sight = sight_make(rules, view);
    return avoid_hazards(&sight, (SteeringWish){wanted, WISH_ONWARD});
}
