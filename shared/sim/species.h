/* What a snake's length means, and what a meal is worth to it. Bots use these too. */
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

const Species *species_of(CreatureKind kind);

Fixed worth_snake_tier(const Rules *rules, Fixed length);

/* From 0 to 1: how much of its worth a creature has for this eater. */
Fixed worth_fit(const Rules *rules, Fixed creature_tier, Fixed eater_tier);

Meal worth_meal(const Rules *rules, CreatureKind kind, Fixed creature_tier, Fixed eater_length);

/* How many times as fast as a new snake's this one's bar drains. */
Fixed worth_appetite(const Rules *rules, Fixed length);

uint32_t worth_mouse_quota(const Rules *rules, Fixed length);
