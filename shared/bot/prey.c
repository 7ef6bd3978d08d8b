#include "bot/prey.h"

#include "bot/aim.h"
#include "sim/worth.h"

/* A chase that would be longer than this is not worth the hunger. */
#define CHASE_LENGTH_MAX FIXED(600)

#define NOTICE_MARGIN FIXED(12)

enum { LEAD_TICKS_MAX = 12 };

bool prey_is_food(const ViewCreature *creature) {
    return creature->kind == CREATURE_MOUSE || creature->kind == CREATURE_VOLE;
}

bool prey_can_be_run_down(const Sight *sight, const ViewCreature *prey) {
    const Rules *rules = sight->rules;
    Vec offset = sight_offset(sight, prey->position);
    Fixed distance = rough_length(offset);
    if (prey->state == CREATURE_DAZED && distance < rules->snake_speed) {
        return true;
    }
    Fixed gain = rules->snake_speed - prey->run_speed;
    if (gain <= 0) {
        return false;
    }
    Fixed usual_notice = (rules->mouse_awareness_min + rules->mouse_awareness_max) / 2;
    Fixed gap = prey->state == CREATURE_FLEE ? distance : min_i32(distance, usual_notice);
    int64_t flight = (int64_t)max_i32(gap - rules->eat_distance, 0) * prey->run_speed / gain;
    if (flight > CHASE_LENGTH_MAX) {
        return false;
    }
    Vec caught_at = vec_add(offset, vec_scale(offset, (Fixed)flight, max_i32(distance, 1)));
    return sight_wall_clearance(sight, caught_at) > rules->eat_distance;
}

Fixed prey_worth(const Sight *sight, const ViewCreature *prey) {
    const Rules *rules = sight->rules;
    Fixed tier = fixed_div(prey->speed, rules->tier_speed);
    return worth_fit(rules, tier, worth_snake_tier(rules, sight->body ? sight->body->length : 0));
}

Fixed prey_unnoticed_distance(const Sight *sight) {
    const Rules *rules = sight->rules;
    Fixed keenness = sight->view->round.night ? rules->night_awareness : FIXED_ONE;
    return fixed_mul(rules->mouse_awareness_max, keenness) + NOTICE_MARGIN;
}

Wish prey_pursue(const Sight *sight, const ViewCreature *prey) {
    Vec offset = sight_offset(sight, prey->position);
    Fixed distance = rough_length(offset);
    if (sight->body && sight->body->shielded) {
        bool clockwise = aim_passes_clockwise(sight->head.angle, offset);
        return (Wish){aim_to_orbit(offset, prey_unnoticed_distance(sight), clockwise), distance};
    }
    int32_t lead_ticks = min_i32(distance / max_i32(sight->motion.step, 1), LEAD_TICKS_MAX);
    Vec ahead = vec_add(offset, vec_scale(prey->velocity, lead_ticks, 1));
    Fixed reach = sight->rules->eat_distance * 3 / 4;
    return (Wish){aim_to_reach(&sight->motion, sight->head.angle, ahead, reach), distance};
}
