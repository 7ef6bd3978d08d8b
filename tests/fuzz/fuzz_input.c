/* The bare input decoder. What it accepts must survive being encoded again. */
#include <string.h>

#include "proto/snapshot/input.h"
#include "tests/fuzz/fuzz.h"

static const Tick NOW = UINT32_MAX - 3;

void fuzz_one(Bytes input) {
    InputPacket first;
    if (!input_decode(&first, input.data, input.size, NOW)) {
        return;
    }
    CHECK(first.count <= INPUTS_PER_PACKET_MAX);
    uint8_t bytes[INPUT_PACKET_MAX];
    InputPacket second;
    CHECK(input_decode(&second, bytes, input_encode(&first, bytes), NOW));
    CHECK(second.count == first.count && second.has_snapshot == first.has_snapshot);
    CHECK(!first.has_snapshot || second.snapshot_tick == first.snapshot_tick);
    CHECK(first.count == 0 || second.newest_tick == first.newest_tick);
    CHECK(memcmp(second.targets, first.targets, first.count * sizeof(Angle)) == 0);
}

void fuzz_write_seeds(void) {
    InputPacket input = {true, NOW - 5, NOW + 6, 0, {7, 7, 300, 40000, 39990}};
    for (; input.count <= INPUTS_PER_PACKET_MAX; input.count += 5) {
        uint8_t bytes[INPUT_PACKET_MAX];
        seed_write((Bytes){bytes, input_encode(&input, bytes)});
    }
}
