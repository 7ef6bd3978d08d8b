/* The cues that wait for the next frame. */
#pragma once

#include "client/core/scene.h"

enum { CUES_MAX = 48 };

typedef struct Cues {
    Cue items[CUES_MAX];
    uint32_t count;
} Cues;

/* More than this in one frame would only be noise, so the rest are dropped. */
static inline void cues_add(Cues *cues, Cue cue) {
    if (cues->count < CUES_MAX) {
        cues->items[cues->count++] = cue;
    }
}
