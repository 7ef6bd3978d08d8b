#include "base/random.h"

#define GOLDEN_RATIO_STEP 0x9E3779B97F4A7C15U

Random random_seeded(uint64_t seed, uint64_t stream) {
    return (Random){random_mix(random_mix(seed + GOLDEN_RATIO_STEP) + stream)};
}

uint64_t random_u64(Random *random) {
    random->state += GOLDEN_RATIO_STEP;
    return random_mix(random->state);
}

static uint64_t draw_scaled(Random *random, uint64_t span) {
    return ((random_u64(random) >> 32) * span) >> 32;
}

uint32_t random_below(Random *random, uint32_t limit) {
    return (uint32_t)draw_scaled(random, limit);
}

int32_t random_between(Random *random, int32_t low, int32_t high) {
    uint64_t span = high < low ? 1 : (uint64_t)((int64_t)high - low) + 1;
    return (int32_t)(low + (int64_t)draw_scaled(random, span));
}
