#include "proto/snapshot/bits.h"

static const uint8_t NOTHING[1];

BitStream stream_reader(const uint8_t *bytes, size_t size) {
    return (BitStream){.source = bytes != NULL ? bytes : NOTHING, .size = size};
}

BitStream stream_writer(uint8_t *bytes, size_t capacity) {
    return (BitStream){.destination = bytes, .size = capacity};
}

size_t stream_finish(const BitStream *stream) {
    return stream->failed ? 0 : (stream->position + 7) / 8;
}

/* These three are rare, and would only swell the loops that inline everything else. */

__attribute__((noinline)) uint64_t stream_load_end(const uint8_t *bytes, size_t size,
                                                   size_t offset) {
    uint64_t word = 0;
    for (size_t i = 0; offset + i < size; i++) {
        word |= (uint64_t)bytes[offset + i] << 8 * i;
    }
    return word;
}

__attribute__((noinline)) void stream_store_end(uint8_t *bytes, size_t size, size_t offset,
                                                uint64_t word) {
    for (size_t i = 0; offset + i < size; i++) {
        bytes[offset + i] = (uint8_t)(word >> 8 * i);
    }
}

__attribute__((noinline)) BitStream stream_after_long_unsigned(BitStream stream, uint32_t value,
                                                               uint32_t order) {
    uint64_t shifted = value + ((uint64_t)1 << order);
    uint32_t width = 63 - (uint32_t)__builtin_clzll(shifted);
    stream_write(&stream, 0, width - order);
    stream_write(&stream, 1, 1);
    stream_write(&stream, (uint32_t)shifted, width);
    return stream;
}

void stream_align(BitStream *stream) {
    uint32_t padding = 0;
    stream_bits(stream, &padding, (uint32_t)(8 - stream->position % 8) % 8);
}

size_t stream_bytes_left(const BitStream *stream) {
    return stream->size - stream->position / 8;
}

BitStream stream_take(BitStream *stream, size_t size) {
    const uint8_t *start = stream->source + stream->position / 8;
    stream_require(stream, size <= stream_bytes_left(stream));
    return stream_skip(stream, size * 8) ? stream_reader(start, size) : stream_reader(NULL, 0);
}
