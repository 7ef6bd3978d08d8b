/* The player's own head: the newest snapshot's, stepped through the inputs sent since. */
#pragma once

#include "client/core/course.h"
#include "client/core/steering_state.h"
#include "proto/snapshot/input.h"

enum { INPUT_HISTORY = 128 };

typedef struct Prediction {
    EntityId snake; /* 0 while there is none */
    Course course;  /* up to `decided`, if that is within reach */

    bool started;
    Tick decided;     /* the newest tick whose input can no longer change */
    uint32_t steered; /* how many ticks up to that one have a target */
    Tick changed;     /* the newest of those whose target the server would not have used anyway */
    Angle targets[INPUT_HISTORY];

    Angle wish;              /* what the steering last asked for */
    int32_t drift;           /* and how far that moves in a tick */
    bool has_guess;          /* the tick after `decided` has a target too, which may yet change */
    uint32_t guesses_mended; /* on the last so many ticks in a row */

    bool has_sent;
    Tick newest_sent; /* the last tick whose target went into a packet, in any life */
} Prediction;

/* Starts again from what the server says. True if that is a new life. */
bool prediction_rebase(Prediction *prediction, const Motion *motion, const View *view);

/* Asks the steering for a target for each tick up to this one. */
void prediction_decide(Prediction *prediction, const Motion *motion, Steering *steering, Tick tick,
                       Microseconds now);

/* The course, and the tick that is under way as it would be steered now. Returns its target. */
Angle prediction_look_ahead(const Prediction *prediction, const Motion *motion, Steering steering,
                            Microseconds now, Course *course);

/* Adds a guess at the next tick's target, for a packet that must follow at once. If the steering
   then asks for nearly that, the guess is used, and that tick is no change. Needs a snake. */
void prediction_guess_next(Prediction *prediction, const Motion *motion, Steering steering,
                           Microseconds now);

void prediction_fill_packet(Prediction *prediction, InputPacket *packet);
