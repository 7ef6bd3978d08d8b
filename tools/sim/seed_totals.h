/* Each snake's results, added up over the seeds of one scenario. */
#pragma once

#include "tools/sim/placings.h"

typedef struct SnakeTotal {
    PlayerInfo player;
    uint32_t runs; /* that it had a seat at the end of */
    uint32_t wins;
    uint64_t score, meals, deaths;
} SnakeTotal;

/* All zero is a valid start. The items are the owner's to free(). */
typedef struct SeedTotals {
    SnakeTotal *items;
    uint32_t count, capacity;
} SeedTotals;

void seed_totals_add(SeedTotals *totals, Placings placings);

/* A table of means, best first, on standard output. */
void seed_totals_print(SeedTotals *totals, RankBy by);
