#include "proto/snapshot/bits.h"

static const uint8_t NOTHING[1];

BitStream stream_reader(const uint8_t *bytes, size_t size) {
    return (BitStream){.source = bytes != NULL ? bytes : NOTHING, .size = size};
}

BitStream stream_writer(uint8_t *bytes, size_t capacity) {
    return (BitStream){.destination = bytes, .size = capacity};
}

static inline void store(BitStream *stream, size_t offset, size_t count) {
    if (offset + count > stream->size) {
        stream->failed = true;
        return;
    }
    uint64_t pending = stream->pending;
    uint8_t *destination = stream->destination;
    for (size_t i = 0; i < count; i++) {
        destination[offset + i] = (uint8_t)(pending >> 8 * i);
    }
}

void stream_spill(BitStream *stream) {
    store(stream, stream->position / 32 * 4 - 4, 4);
    stream->pending >>= 32;
}

size_t stream_finish(BitStream *stream) {
    size_t size = (stream->position + 7) / 8;
    size_t spilled = stream->position / 32 * 4;
    store(stream, spilled, size - spilled);
    return stream->failed ? 0 : size;
}

/* At least the next 57 bits, with zeros past the end. */
static inline uint64_t peek(const BitStream *stream) {
    size_t offset = stream->position / 8;
    const uint8_t *at = stream->source + offset;
    uint64_t window = 0;
    if (offset + 8 <= stream->size) {
        window = (uint64_t)at[0] | (uint64_t)at[1] << 8 | (uint64_t)at[2] << 16 |
                 (uint64_t)at[3] << 24 | (uint64_t)at[4] << 32 | (uint64_t)at[5] << 40 |
                 (uint64_t)at[6] << 48 | (uint64_t)at[7] << 56;
    } else {
        for (size_t i = 0; offset + i < stream->size; i++) {
            window |= (uint64_t)at[i] << 8 * i;
        }
    }
    return window >> stream->position % 8;
}

static inline bool advance(BitStream *stream, size_t count) {
    stream_require(stream, stream->position + count <= stream->size * 8);
    if (stream_ok(stream)) {
        stream->position += count;
    }
    return stream_ok(stream);
}

uint32_t stream_read(BitStream *stream, uint32_t count) {
    uint64_t value = peek(stream) & (((uint64_t)1 << count) - 1);
    return advance(stream, count) ? (uint32_t)value : 0;
}

uint32_t stream_read_unsigned(BitStream *stream, uint32_t order) {
    uint32_t zeros = (uint32_t)__builtin_ctzll(peek(stream) | (uint64_t)1 << 40);
    uint32_t width = zeros + order;
    stream_require(stream, width <= 32);
    if (!advance(stream, zeros + 1)) {
        return 0;
    }
    uint64_t value = ((uint64_t)1 << width | stream_read(stream, width)) - ((uint64_t)1 << order);
    stream_require(stream, value <= UINT32_MAX);
    return stream_ok(stream) ? (uint32_t)value : 0;
}

void stream_write_long_unsigned(BitStream *stream, uint32_t value, uint32_t order) {
    uint64_t shifted = value + ((uint64_t)1 << order);
    uint32_t width = 63 - (uint32_t)__builtin_clzll(shifted);
    stream_write(stream, 0, width - order);
    stream_write(stream, 1, 1);
    stream_write(stream, (uint32_t)shifted, width);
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
    return advance(stream, size * 8) ? stream_reader(start, size) : stream_reader(NULL, 0);
}
