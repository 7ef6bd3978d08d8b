/* Whether a step is fair to the seats: the same world, with its snakes seated in the opposite
   order, must do the same to each of them. That is exact, and needs no statistics. */
#pragma once

#include "scenario/scripted_match.h"

/* One step, taken with the seats reversed, and then told in the usual order again. */
typedef struct ReseatedStep {
    World *world;
    Event *events; /* those that both have come first, and in the same order */
    uint32_t event_count;
    bool is_fair;
} ReseatedStep;

/* `before` is the world that took the step, and `after` what came of it. False, with the reason,
   if a reseated world does not load. Otherwise call reseated_step_free. */
bool reseated_step_take(ReseatedStep *reseated, const World *before, Step step, const World *after,
                        Error *error);
void reseated_step_free(ReseatedStep *reseated);
