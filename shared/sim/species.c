#include "sim/species.h"

#include "base/check.h"

#define TIMES FIXED_MILLI
#define ROW(id, name, prey, share, speed, awareness, length, hunger, points)                       \
    {prey, share, TIMES(speed), TIMES(awareness), TIMES(length), TIMES(hunger), TIMES(points)},

static const Species SPECIES[CREATURE_KIND_COUNT] = {EACH_SPECIES(ROW)};

const Species *species_of(CreatureKind kind) {
    CHECK((size_t)kind < COUNT_OF(SPECIES));
    return &SPECIES[kind];
}

static Fixed grown(const Rules *rules, Fixed length) {
    return max_i32(0, length - rules->base_length);
}

Fixed species_snake_tier(const Rules *rules, Fixed length) {
    return min_i32(FIXED_ONE + fixed_div(grown(rules, length), rules->tier_growth),
                   rules->tier_max);
}

Fixed species_meal_fit(const Rules *rules, Fixed creature_tier, Fixed eater_tier) {
    Fixed fitting_tier = fixed_mul(rules->meal_fit, eater_tier);
    if (creature_tier >= fitting_tier) {
        return FIXED_ONE;
    }
    Fixed ratio = fixed_div(creature_tier, fitting_tier);
    return fixed_mul(ratio, ratio);
}

static uint32_t points_for(const Rules *rules, const Species *species, Fixed tier, Fixed fit) {
    const Fixed factors[] = {tier, tier, fit, species->points};
    int64_t points = rules->meal_points;
    for (size_t i = 0; i < COUNT_OF(factors); i++) {
        points = divide_rounded(points * factors[i], FIXED_ONE);
    }
    /* Even the poorest meal shows on the scoreboard. */
    return max_u32((uint32_t)divide_rounded(points, FIXED_ONE), rules->meal_points > 0);
}

Meal species_meal(const Rules *rules, CreatureKind kind, Fixed creature_tier, Fixed eater_length) {
    const Species *species = species_of(kind);
    Fixed fit = species_meal_fit(rules, creature_tier, species_snake_tier(rules, eater_length));
    Fixed hunger = fixed_mul(rules->meal_hunger, species->hunger);
    return (Meal){.length = fixed_mul(rules->meal_length, species->length),
                  .hunger = hunger < 0 ? hunger : fixed_mul(hunger, fit),
                  .points = points_for(rules, species, creature_tier, fit)};
}

Fixed species_style_factor(const Rules *rules, CatchStyle style, uint32_t pen_size) {
    const Fixed factors[STYLE_COUNT] = {
        [STYLE_NONE] = FIXED_ONE,
        [STYLE_CHASE] = FIXED_ONE,
        [STYLE_COIL] = rules->coil_points,
        [STYLE_CORNER] = rules->corner_points,
        [STYLE_STEAL] = rules->steal_points,
        [STYLE_PEN] = FIXED(min_u32(1 + pen_size, (uint32_t)rules->pen_points_max)),
    };
    return factors[style];
}

Fixed species_snake_appetite(const Rules *rules, Fixed length) {
    return FIXED_ONE + fixed_div(grown(rules, length), rules->hunger_growth);
}

uint32_t species_mouse_quota(const Rules *rules, Fixed length) {
    int32_t quota = rules->mouse_quota + grown(rules, length) / rules->mouse_quota_growth;
    /* mouse_quota_max limits growth alone, so that raising mouse_quota is enough by itself. */
    return (uint32_t)min_i32(quota, max_i32(rules->mouse_quota, rules->mouse_quota_max));
}
