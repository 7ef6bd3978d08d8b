/* A stream of bits, lowest first. Each function writes `*value` or reads into it, so that one
   routine describes a message in both directions. Running out of bytes or range is sticky. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef struct BitStream {
    const uint8_t *source; /* NULL when writing */
    uint8_t *destination;
    size_t size;
    size_t position;  /* in bits. A writer counts on past its capacity, and so can measure */
    uint64_t pending; /* a writer's bits since the last multiple of 32 */
    bool failed;
} BitStream;

BitStream stream_reader(const uint8_t *bytes, size_t size);

/* With no bytes and no capacity it only counts. */
BitStream stream_writer(uint8_t *bytes, size_t capacity);

/* Writes out what is pending. Returns the size in bytes, or 0 if the stream failed. */
size_t stream_finish(BitStream *stream);

static inline bool stream_is_reading(const BitStream *stream) {
    return stream->source != NULL;
}

static inline bool stream_ok(const BitStream *stream) {
    return !stream->failed;
}

static inline void stream_require(BitStream *stream, bool condition) {
    stream->failed |= !condition;
}

/* The one-way halves of the functions below. A count is at most 32. */
void stream_spill(BitStream *stream);
uint32_t stream_read(BitStream *stream, uint32_t count);
uint32_t stream_read_unsigned(BitStream *stream, uint32_t order);
void stream_write_long_unsigned(BitStream *stream, uint32_t value, uint32_t order);

static inline void stream_write(BitStream *stream, uint32_t value, uint32_t count) {
    uint32_t used = stream->position % 32;
    stream->pending |= (value & (((uint64_t)1 << count) - 1)) << used;
    stream->position += count;
    if (used + count >= 32) {
        stream_spill(stream);
    }
}

static inline void stream_bits(BitStream *stream, uint32_t *value, uint32_t count) {
    if (stream_is_reading(stream)) {
        *value = stream_read(stream, count);
    } else {
        stream_write(stream, *value, count);
    }
}

/* Returns the flag: the one given when writing, the one found when reading. */
static inline bool stream_flag(BitStream *stream, bool flag) {
    uint32_t bit = flag;
    stream_bits(stream, &bit, 1);
    return bit != 0;
}

/* An Exp-Golomb code: values below 2^order take order + 1 bits, and each doubling two more. */
static inline void stream_unsigned(BitStream *stream, uint32_t *value, uint32_t order) {
    if (stream_is_reading(stream)) {
        *value = stream_read_unsigned(stream, order);
    } else if (*value >= 1U << 14 || order >= 14) {
        stream_write_long_unsigned(stream, *value, order);
    } else {
        uint32_t shifted = *value + (1U << order);
        uint32_t width = 31 - (uint32_t)__builtin_clz(shifted);
        uint32_t zeros = width - order;
        stream_write(stream, (shifted << 1 | 1) << zeros, zeros + 1 + width);
    }
}

/* The wrapping difference from an expected value, coded in the order 0, -1, 1, -2 and so on. */
static inline void stream_delta(BitStream *stream, uint32_t *value, uint32_t expected,
                                uint32_t order) {
    uint32_t difference = *value - expected;
    uint32_t folded = difference << 1 ^ (0U - (difference >> 31));
    stream_unsigned(stream, &folded, order);
    *value = expected + (folded >> 1 ^ (0U - (folded & 1)));
}

static inline void stream_signed(BitStream *stream, int32_t *value, int32_t expected,
                                 uint32_t order) {
    uint32_t raw = (uint32_t)*value;
    stream_delta(stream, &raw, (uint32_t)expected, order);
    *value = (int32_t)raw;
}

/* Pads to a whole byte with zeros, or skips that padding. */
void stream_align(BitStream *stream);

/* For a reader at a whole byte: how many are left, and the next so many as a stream of their own.
 */
size_t stream_bytes_left(const BitStream *stream);
BitStream stream_take(BitStream *stream, size_t size);
