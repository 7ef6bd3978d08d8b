#include "client/app/pacer.h"

#include <math.h>

#define INTERVAL_GAIN 0.05
#define PHASE_GAIN 0.1
#define STALL SECONDS(1)

/* A phase-locked loop: the time goes on by the average interval, and a small share of its error
   keeps it from drifting off the clock. A frame that is far off is a stall, and is taken as it is.
 */
Microseconds pacer_frame_time(Pacer *pacer, Microseconds now) {
    double step = (double)(now - pacer->woke);
    double expected = (double)pacer->time + pacer->interval;
    double lateness = (double)now - expected;
    if (fabs(lateness) < pacer->interval / 2) {
        pacer->time = (Microseconds)(expected + lateness * PHASE_GAIN);
    } else if (now > pacer->time) {
        pacer->time = now;
    }
    if (step < STALL) {
        /* One dropped frame says little about the next. */
        double typical = pacer->interval > 0 ? fmin(step, pacer->interval * 2) : step;
        pacer->interval += (typical - pacer->interval) * (pacer->interval > 0 ? INTERVAL_GAIN : 1);
    }
    pacer->woke = now;
    return pacer->time;
}

Microseconds pacer_rest(const Pacer *pacer, Microseconds now, uint32_t refresh_rate) {
    /* A little short of a whole frame, so that a display that does wait sets the pace. */
    Microseconds shortest = SECONDS(1) / refresh_rate * 97 / 100;
    Microseconds spent = now - pacer->woke;
    return spent < shortest ? shortest - spent : 0;
}
