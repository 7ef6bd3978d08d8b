/* What the player is told of each cause of death. */
#pragma once

#include "sim/rules.h"

typedef struct DeathWords {
    const char *phrase, *title, *advice;
} DeathWords;

const DeathWords *death_words(DeathCause cause);

/* What would have helped a snake of that length, under those rules. */
const char *death_advice(const Rules *rules, DeathCause cause, uint32_t length);

/* A few words such as "Hit a rock", for headstones and lists of past runs. */
static inline const char *death_cause_phrase(DeathCause cause) {
    return death_words(cause)->phrase;
}
