/* Bounds the processor time that one room takes. A room that costs more than its allowance seats
   fewer bots. If its play is still too costly, it rests on some ticks, and so slows alone. */
#pragma once

#include <stdbool.h>

#include "base/microseconds.h"

typedef struct Budget {
    Microseconds allowance; /* for one tick */
    uint32_t bots_max;
    uint32_t bots_per_tick; /* how many may take a seat on the coming tick */

    Microseconds recent; /* a sum that forgets, from which budget_cost takes the average */
    Microseconds debt;   /* of play beyond the allowance */
    bool reached;        /* bots have been held back in this round, so more come only slowly */
    uint32_t calm_ticks;
} Budget;

/* What one tick cost, and whom it was spent on. */
typedef struct TickCost {
    Microseconds play; /* seating, steering, stepping and recording */
    Microseconds all;  /* with the snapshots */
    uint32_t bots, bots_wanted;
    bool all_seated;
} TickCost;

/* A budget that is not `measured` is never charged, and holds nothing back. */
Budget budget_make(bool measured);
void budget_begin_round(Budget *budget);

/* True if the room must sit this tick out, which pays off some of its debt. */
bool budget_rests(Budget *budget);

/* Returns whether the room has fewer bots than it wants because of their cost. */
bool budget_charge(Budget *budget, TickCost cost);

/* The average of the last ticks that were played. */
Microseconds budget_cost(const Budget *budget);
