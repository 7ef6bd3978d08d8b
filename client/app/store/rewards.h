/* The skins that have to be earned, and what earns each. */
#pragma once

#include "client/app/store/achievements.h"
#include "proto/skin_numbers.h"

typedef struct Reward {
    const char *name, *task;
    uint32_t reached, needed;
} Reward;

/* For a skin of which skin_is_earned holds. */
Reward reward_of(const Achievements *achievements, uint32_t skin);

/* True for every free skin too. */
bool reward_is_unlocked(const Achievements *achievements, uint32_t skin);

/* Bit n is set if skin EARNED_SKIN_FIRST + n is unlocked. */
uint32_t rewards_unlocked(const Achievements *achievements);
