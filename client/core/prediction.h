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
    Tick changed;     /* the newest of those whose target is not that of the tick before */
    Angle targets[INPUT_HISTORY];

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

void prediction_fill_packet(Prediction *prediction, InputPacket *packet);
