#include "proto/snapshot/input.h"

#include "base/check.h"
#include "proto/snapshot/bits.h"

enum { TICK_BITS = 16, COUNT_BITS = 5, ANGLE_BITS = 16, TURN_ORDER = 8 };

static void code_tick(BitStream *stream, Tick *tick, Tick now) {
    uint32_t low = *tick;
    stream_bits(stream, &low, TICK_BITS);
    Tick earliest = now - (1U << (TICK_BITS - 1));
    *tick = earliest + (uint16_t)(low - earliest);
}

/* Targets mostly hold, or move a little, from one tick to the next. */
static Angle code_older_target(BitStream *stream, Angle target, Angle newer) {
    int32_t offset = angle_offset(newer, target);
    if (stream_flag(stream, offset == 0)) {
        return newer;
    }
    stream_signed(stream, &offset, 0, TURN_ORDER);
    return angle_add(newer, offset);
}

static void code_input(BitStream *stream, InputPacket *input, Tick now) {
    input->has_snapshot = stream_flag(stream, input->has_snapshot);
    if (input->has_snapshot) {
        code_tick(stream, &input->snapshot_tick, now);
    }
    stream_bits(stream, &input->count, COUNT_BITS);
    if (input->count == 0) {
        return;
    }
    code_tick(stream, &input->newest_tick, now);
    uint32_t newest = input->targets[0];
    stream_bits(stream, &newest, ANGLE_BITS);
    input->targets[0] = (Angle)newest;
    for (uint32_t i = 1; i < input->count; i++) {
        input->targets[i] = code_older_target(stream, input->targets[i], input->targets[i - 1]);
    }
}

size_t input_encode(const InputPacket *input, uint8_t bytes[INPUT_PACKET_MAX]) {
    CHECK(input->count <= INPUTS_PER_PACKET_MAX);
    InputPacket copy = *input;
    BitStream stream = stream_writer(bytes, INPUT_PACKET_MAX);
    code_input(&stream, &copy, input->newest_tick);
    return stream_finish(&stream);
}

bool input_decode(InputPacket *input, const uint8_t *bytes, size_t size, Tick now) {
    *input = (InputPacket){0};
    BitStream stream = stream_reader(bytes, size);
    code_input(&stream, input, now);
    return stream_ok(&stream);
}
