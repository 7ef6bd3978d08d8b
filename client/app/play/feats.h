/* Watches a match for what the player's records keep, and so for what earns a skin. */
#pragma once

#include "client/app/store/achievements.h"
#include "client/core/scene.h"

/* Of the round under way. It starts zeroed. */
typedef struct FeatTally {
    uint32_t amounts[FEAT_COUNT];
} FeatTally;

/* Call it once for each scene. */
void feats_follow(FeatTally *tally, const Scene *scene);
