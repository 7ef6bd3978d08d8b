/* A match in which a seed decides everything: the settings, each player's link and network, and
   what players and the operator do. An audit follows it. See docs/netsim.md. */
#pragma once

#include "tools/netsim/audit.h"

typedef struct ChurnDef {
    uint64_t seed;
    uint32_t clients; /* the most at one time */
    double seconds;   /* before the network is healed and the server is emptied */
} ChurnDef;

/* False at the first fault. Adds to the counts either way. */
bool churn_run(const ChurnDef *def, EffectCounts *counts, Error *error);

void churn_print_counts(const EffectCounts *counts);
