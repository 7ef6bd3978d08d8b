/* Hints in play. Each appears when it first matters, and once in a player's life. */
#pragma once

#include "client/app/screens/page.h"

typedef struct Hints {
    bool showing;
    Hint current;
    float seconds; /* since it appeared, or since the last one went */
    uint32_t steers_before;
} Hints;

void hints_update(Hints *hints, ScreenContext *context);

/* A bubble along the bottom. */
void hints_sketch(ScreenContext *context, const char *text, float opacity);

/* From 1 down to 0 as a danger comes under that part of the canvas. */
float hints_clearness(const ScreenContext *context, Rect part);

/* How to steer, and how to lay a loop, with the device in the player's hand. */
Phrase hints_steering_text(const ScreenContext *context);
Phrase hints_looping_text(const ScreenContext *context);
