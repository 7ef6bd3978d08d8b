/* The time of each frame. A display shows frames at even steps, but the program wakes up for them
   unevenly, and motion computed from those wake-ups judders. */
#pragma once

#include "proto/wire.h"

typedef struct Pacer {
    Microseconds woke, time; /* of the last frame */
    double interval;         /* between recent frames */
} Pacer;

/* Evenly spaced while frames are regular, never backward, and never a frame away from `now`. */
Microseconds pacer_frame_time(Pacer *pacer, Microseconds now);

/* How long to sleep where presenting does not wait for the display. */
Microseconds pacer_rest(const Pacer *pacer, Microseconds now, uint32_t refresh_rate);
