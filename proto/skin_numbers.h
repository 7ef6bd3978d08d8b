/* Which numbers are skins. Those below SKIN_COUNT are free to all, and the rest are earned. */
#pragma once

#include "proto/wire.h"

/* Release 1.0 shows any skin as its twin, the number modulo SKIN_COUNT. The twins of these are the
   last that a room hands out, so its players can still tell everybody apart. */
enum { EARNED_SKIN_COUNT = 8, EARNED_SKIN_FIRST = 2 * SKIN_COUNT - EARNED_SKIN_COUNT };

static inline bool skin_is_earned(uint32_t skin) {
    return skin >= EARNED_SKIN_FIRST && skin < EARNED_SKIN_FIRST + EARNED_SKIN_COUNT;
}

static inline bool skin_exists(uint32_t skin) {
    return skin < SKIN_COUNT || skin_is_earned(skin);
}

/* What any number is shown as. */
static inline uint32_t skin_shown(uint32_t number) {
    return skin_is_earned(number) ? number : number % SKIN_COUNT;
}
