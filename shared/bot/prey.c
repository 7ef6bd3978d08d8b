#include "bot/prey.h"

#include "bot/aim.h"
#include "sim/species.h"

/* A chase that would be longer than this is not worth the hunger. */
#define CHASE_LENGTH_MAX FIXED(600)

#define NOTICE_MARGIN FIXED(12)
#define WELL_FED FIXED_MILLI(600)
/* A toxic meal still counts toward the quota of a wave. */
#define POISON_WORTH FIXED_MILLI(200)

enum { LEAD_TICKS_MAX = 12 };

/* A weasel keeps away from a head, except while it is set on a tail. */
static bool is_off_guard(const ViewCreature *creature) {
    return creature->state == CREATURE_DAZED || creature->state == CREATURE_SIGNAL ||
           creature->state == CREATURE_RUSH;
}

bool prey_is_poison(const Sight *sight, const ViewCreature *creature) {
    if (creature->kind >= CREATURE_KIND_COUNT) {
        return false;
    }
    Fixed hunger = species_of(creature->kind)->hunger;
    return hunger < 0 &&
           sight->view->self.hunger + fixed_mul(hunger, sight->rules->meal_hunger) < WELL_FED;
}

bool prey_is_food(const Sight *sight, const ViewCreature *creature) {
    if (creature->kind >= CREATURE_KIND_COUNT) {
        return false;
    }
    return species_of(creature->kind)->is_prey ? !prey_is_poison(sight, creature)
                                               : is_off_guard(creature);
}

bool prey_can_be_run_down(const Sight *sight, const ViewCreature *prey) {
    const Rules *rules = sight->rules;
    Vec offset = sight_offset(sight, prey->position);
    Fixed distance = rough_length(offset);
    if (is_off_guard(prey) && distance < rules->snake_speed) {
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
    const Species *species = species_of(prey->kind);
    if (species->hunger < 0) {
        return POISON_WORTH;
    }
    Fixed tier = fixed_div(prey->speed, fixed_mul(rules->tier_speed, species->speed));
    Fixed fit = species_meal_fit(rules, tier,
                                 species_snake_tier(rules, sight->body ? sight->body->length : 0));
    return min_i32(fixed_mul(fit, species->hunger), FIXED_ONE);
}

Fixed prey_unnoticed_distance(const Sight *sight) {
    const Rules *rules = sight->rules;
    Fixed keenness = sight->view->round.night ? rules->night_awareness : FIXED_ONE;
    return fixed_mul(rules->mouse_awareness_max, keenness) + NOTICE_MARGIN;
}

SteeringWish prey_pursue(const Sight *sight, const ViewCreature *prey) {
    Vec offset = sight_offset(sight, prey->position);
    Fixed distance = rough_length(offset);
    if (sight->body && sight->body->shielded) {
        bool clockwise = aim_passes_clockwise(sight->head.angle, offset);
        return (SteeringWish){aim_to_orbit(offset, prey_unnoticed_distance(sight), clockwise),
                              distance};
    }
    int32_t lead_ticks = min_i32(distance / max_i32(sight->motion.step, 1), LEAD_TICKS_MAX);
    Vec ahead = vec_add(offset, vec_scale(prey->velocity, lead_ticks, 1));
    Fixed reach = sight->rules->eat_distance * 3 / 4;
    return (SteeringWish){aim_to_reach(&sight->motion, sight->head.angle, ahead, reach), distance};
}
