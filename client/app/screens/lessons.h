/* Hints in play. Each appears when it first matters, and once in a player's life. */
#pragma once

#include "client/app/app.h"

typedef struct Lessons {
    bool showing;
    Lesson current;
    float seconds; /* since it appeared, or since the last one went */
    uint32_t steers_before;
} Lessons;

void lessons_show(Lessons *lessons, App *app);
