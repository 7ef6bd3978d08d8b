/* What a client sends many times a second: its recent target angles, and what it has received. */
#pragma once

#include "base/angle.h"
#include "base/tick.h"

enum { INPUTS_PER_PACKET_MAX = 31, INPUT_PACKET_MAX = 160 };

typedef struct InputPacket {
    bool has_snapshot;
    Tick snapshot_tick; /* the newest that the client has decoded */

    /* targets[0] steers the step that produces newest_tick, targets[1] the one before, and so on.
       The count is 0 for a client that has nothing to steer, or no clock yet. */
    Tick newest_tick;
    uint32_t count;
    Angle targets[INPUTS_PER_PACKET_MAX];
} InputPacket;

size_t input_encode(const InputPacket *input, uint8_t bytes[INPUT_PACKET_MAX]);

/* Ticks travel as their low 16 bits, and are taken to be the ones nearest to `now`. */
bool input_decode(InputPacket *input, const uint8_t *bytes, size_t size, Tick now);
