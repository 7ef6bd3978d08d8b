/* Seeded random numbers. Give each draw its own statement: C leaves their order open otherwise. */
#pragma once

#include <stdint.h>

typedef struct Random {
    uint64_t state;
} Random;

/* Different streams of one seed are unrelated, so play and looks can draw independently. */
Random random_seeded(uint64_t seed, uint64_t stream);

uint64_t random_u64(Random *random);

/* From 0 to limit - 1; 0 if the limit is 0. */
uint32_t random_below(Random *random, uint32_t limit);

/* From low to high, both included; low if high is lower. */
int32_t random_between(Random *random, int32_t low, int32_t high);

/* A well-spread, one-to-one function of its input, for hashing and stateless choices. */
static inline uint64_t random_mix(uint64_t value) {
    /* The constants are those of the SplitMix64 generator. */
    value = (value ^ (value >> 30)) * 0xBF58476D1CE4E5B9U;
    value = (value ^ (value >> 27)) * 0x94D049BB133111EBU;
    return value ^ (value >> 31);
}
