/* Makes libsodium's random bytes a fixed sequence, and with them keys, codes, nicknames and the
   seeds of solo runs. */
#pragma once

#include <sodium.h>

#include "base/check.h"
#include "base/random.h"

static uint64_t fixed_chance_draws;

static inline uint32_t fixed_chance_draw(void) {
    return (uint32_t)random_mix(++fixed_chance_draws);
}

static inline void fixed_chance_fill(void *buffer, size_t size) {
    for (size_t i = 0; i < size; i++) {
        ((uint8_t *)buffer)[i] = (uint8_t)fixed_chance_draw();
    }
}

/* Starts the sequence from its beginning. */
static inline void fixed_chance_start(void) {
    static randombytes_implementation fixed = {.random = fixed_chance_draw,
                                               .buf = fixed_chance_fill};
    CHECK(randombytes_set_implementation(&fixed) == 0 && sodium_init() >= 0);
    fixed_chance_draws = 0;
}
