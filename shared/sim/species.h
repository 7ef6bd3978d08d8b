/* The kinds of creature, and what each is worth to a snake of some length. Bots use these too. */
#pragma once

#include "sim/rules.h"

/* How one kind of creature differs from a mouse. Each number is a factor, and 1 is no change. */
typedef struct Species {
    bool is_prey;   /* it walks, pauses and flees */
    uint32_t share; /* its weight among the prey that Waves spawns */
    Fixed speed;
    Fixed awareness;
    Fixed length;
    Fixed hunger; /* below 0 it is toxic, and by as much for a snake of any size */
    Fixed points;
} Species;

typedef struct Meal {
    Fixed length;
    Fixed hunger; /* a share of the bar */
    uint32_t points;
} Meal;

/* Scores stop at their highest value. */
static inline uint32_t points_times(uint32_t points, Fixed factor) {
    int64_t product = divide_rounded((int64_t)points * factor, FIXED_ONE);
    return product < UINT32_MAX ? (uint32_t)product : UINT32_MAX;
}

const Species *species_of(CreatureKind kind);

static inline bool species_is_toxic(CreatureKind kind) {
    return species_of(kind)->hunger < 0;
}

Fixed species_snake_tier(const Rules *rules, Fixed length);

/* From 0 to 1: how much of its worth a creature has for this eater. */
Fixed species_meal_fit(const Rules *rules, Fixed creature_tier, Fixed eater_tier);

Meal species_meal(const Rules *rules, CreatureKind kind, Fixed creature_tier, Fixed eater_length);

/* What a style multiplies points by. A pen's goes by the prey that it closed on. */
Fixed species_style_factor(const Rules *rules, CatchStyle style, uint32_t pen_size);

/* How many times as fast as a new snake's this one's bar drains. */
Fixed species_snake_appetite(const Rules *rules, Fixed length);

uint32_t species_mouse_quota(const Rules *rules, Fixed length);
