/* One player's target angles, each waiting for its tick. Sending more or faster gains nothing. */
#pragma once

#include "proto/snapshot/input.h"
#include "proto/snapshot/snapshot.h"
#include "proto/wire.h"

/* An input for further ahead than this is dropped. */
enum { INPUT_QUEUE_TICKS = 64 };

/* Starts as zero. */
typedef struct InputQueue {
    uint64_t waiting; /* bit i: there is a target for the i-th step from now */
    Angle targets[INPUT_QUEUE_TICKS];
    bool has_taken;
    Tick taken_tick; /* the newest tick whose target was used, on time or late */
    Angle taken_target;

    bool has_newest;
    Tick newest_tick;
    Microseconds newest_arrival;
} InputQueue;

/* `next` is the tick that the coming step produces. True if the packet, or a change of target in
   it, came too late for its tick. A late packet steers the coming step, unless a newer one has. */
bool input_queue_add(InputQueue *queue, const InputPacket *input, Tick next, Microseconds now);

/* Call once for every tick. False if there is no input for it, so that the last target holds. */
bool input_queue_take(InputQueue *queue, Tick tick, Angle *target);

InputReport input_queue_report(const InputQueue *queue, Microseconds now);
