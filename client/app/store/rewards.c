#include "client/app/store/rewards.h"

#include "base/check.h"

Reward reward_of(const Achievements *achievements, uint32_t skin) {
    const uint32_t *exploits = achievements->exploits;
    uint32_t medals = achievements_medals(achievements, MEDAL_BRONZE);
    uint32_t golds = achievements_medals(achievements, MEDAL_GOLD);
    const Reward rewards[EARNED_SKIN_COUNT] = {
        {"Coral", "Win a medal in three lessons", medals, 3},
        {"Silver", "Win silver or gold in six lessons",
         achievements_medals(achievements, MEDAL_SILVER), 6},
        {"Gilded", "Win gold in ten lessons", golds, 10},
        {"Shepherd", "Pen five at once in a match", exploits[EXPLOIT_PEN], 5},
        {"Ember", "Take three bounties in one round", exploits[EXPLOIT_BOUNTIES], 3},
        {"Magpie", "Steal five mice in one round", exploits[EXPLOIT_STEALS], 5},
        {"Starlight", "Reach wave six in Waves", exploits[EXPLOIT_WAVE], 6},
        {"Rainbow", "Score 1000 in a daily run", achievements->daily_best, 1000},
    };
    CHECK(skin_is_earned(skin));
    return rewards[skin - EARNED_SKIN_FIRST];
}

bool reward_is_unlocked(const Achievements *achievements, uint32_t skin) {
    if (!skin_is_earned(skin)) {
        return skin_exists(skin);
    }
    Reward reward = reward_of(achievements, skin);
    return reward.reached >= reward.needed;
}

uint32_t rewards_unlocked(const Achievements *achievements) {
    uint32_t unlocked = 0;
    for (uint32_t i = 0; i < EARNED_SKIN_COUNT; i++) {
        unlocked |= (uint32_t)reward_is_unlocked(achievements, EARNED_SKIN_FIRST + i) << i;
    }
    return unlocked;
}
