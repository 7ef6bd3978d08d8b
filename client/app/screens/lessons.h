/* Hints in play. Each appears when it first matters, and once in a player's life. */
#pragma once

#include "client/app/screen.h"

typedef struct Lessons {
    bool showing;
    Lesson current;
    float seconds; /* since it appeared, or since the last one went */
    uint32_t steers_before;
} Lessons;

void lessons_update(Lessons *lessons, ScreenContext *context);
