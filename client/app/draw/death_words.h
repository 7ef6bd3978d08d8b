/* What the player is told of each cause of death. */
#pragma once

#include "sim/kinds.h"

typedef struct DeathWords {
    const char *phrase, *title, *advice;
} DeathWords;

const DeathWords *death_words(DeathCause cause);

/* A few words such as "Hit a rock", for headstones and lists of past runs. */
static inline const char *death_cause_phrase(DeathCause cause) {
    return death_words(cause)->phrase;
}
