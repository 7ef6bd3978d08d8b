/* When the game warns of hunger, to the eye and to the ear alike. */
#pragma once

#include "client/core/point.h"
#include "sim/species.h"

/* Values of hunger_reserve. */
#define RESERVE_LOW 1.0F
#define RESERVE_CRITICAL 0.5F

/* The player's bar over the level at which warnings start, or INFINITY for one who has no snake.
   That level is five seconds from starving, as far as that lies between 30 and 60% of the bar. */
static inline float hunger_reserve(const Scene *scene) {
    if (!scene->own) {
        return INFINITY;
    }
    const Rules *rules = scene->rules;
    float appetite =
        fixed_to_float(species_snake_appetite(rules, fixed_from_float(scene->own->length)));
    float drain =
        appetite * fixed_to_float(rules_pace(rules)) / fixed_to_float(rules->hunger_seconds);
    return scene->hunger / clamp_float(5 * drain, 0.3F, 0.6F);
}
