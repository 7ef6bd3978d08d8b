/* A stream of bits, lowest first. Each function writes `*value` or reads into it, so that one
   routine describes a message in both directions. Running out of bytes or range is sticky. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

/* These run many times for each entity of each snapshot, and most of each folds away. */
#define ALWAYS_INLINE static inline __attribute__((always_inline))

typedef struct BitStream {
    const uint8_t *source; /* NULL when writing */
    uint8_t *destination;
    size_t size;
    size_t position;  /* in bits. A writer counts on past its capacity, and so can measure */
    uint64_t pending; /* a writer's bits since the last whole byte */
    bool failed;
} BitStream;

BitStream stream_reader(const uint8_t *bytes, size_t size);

/* It may overwrite bytes past its last, up to the capacity. With no capacity it only counts. */
BitStream stream_writer(uint8_t *bytes, size_t capacity);

/* A writer's size in bytes, or 0 if the stream failed. */
size_t stream_finish(const BitStream *stream);

ALWAYS_INLINE bool stream_is_reading(const BitStream *stream) {
    return stream->source != NULL;
}

ALWAYS_INLINE bool stream_ok(const BitStream *stream) {
    return !stream->failed;
}

ALWAYS_INLINE void stream_require(BitStream *stream, bool condition) {
    stream->failed |= !condition;
}

/* Eight bytes are read and written at once, as one number. */
_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "the lowest byte comes first");

/* For the end of a buffer, where fewer than eight are left. */
uint64_t stream_load_end(const uint8_t *bytes, size_t size, size_t offset);
void stream_store_end(uint8_t *bytes, size_t size, size_t offset, uint64_t word);

/* At least the next 57 bits, with zeros past the end. */
ALWAYS_INLINE uint64_t stream_peek(const BitStream *stream) {
    size_t offset = stream->position / 8;
    uint64_t word;
    if (offset + sizeof word <= stream->size) {
        memcpy(&word, stream->source + offset, sizeof word);
    } else {
        word = stream_load_end(stream->source, stream->size, offset);
    }
    return word >> stream->position % 8;
}

ALWAYS_INLINE bool stream_skip(BitStream *stream, size_t count) {
    stream_require(stream, stream->position + count <= stream->size * 8);
    if (stream_ok(stream)) {
        stream->position += count;
    }
    return stream_ok(stream);
}

/* The one-way halves of the functions below. A count is at most 32. */

ALWAYS_INLINE uint32_t stream_read(BitStream *stream, uint32_t count) {
    uint64_t value = stream_peek(stream) & (((uint64_t)1 << count) - 1);
    return stream_skip(stream, count) ? (uint32_t)value : 0;
}

/* It stores on every call, since a branch on whether a word is full could not be predicted. */
ALWAYS_INLINE void stream_write(BitStream *stream, uint32_t value, uint32_t count) {
    size_t offset = stream->position / 8;
    uint32_t used = stream->position % 8;
    uint64_t word = stream->pending | (value & (((uint64_t)1 << count) - 1)) << used;
    stream->position += count;
    stream->pending = word >> ((used + count) & ~7U);
    if (offset + sizeof word <= stream->size) {
        memcpy(stream->destination + offset, &word, sizeof word);
    } else {
        stream_store_end(stream->destination, stream->size, offset, word);
        stream_require(stream, stream->position <= stream->size * 8);
    }
}

ALWAYS_INLINE uint32_t stream_read_unsigned(BitStream *stream, uint32_t order) {
    uint32_t zeros = (uint32_t)__builtin_ctzll(stream_peek(stream) | (uint64_t)1 << 40);
    uint32_t width = zeros + order;
    stream_require(stream, width <= 32);
    if (!stream_skip(stream, zeros + 1)) {
        return 0;
    }
    uint64_t value = ((uint64_t)1 << width | stream_read(stream, width)) - ((uint64_t)1 << order);
    stream_require(stream, value <= UINT32_MAX);
    return stream_ok(stream) ? (uint32_t)value : 0;
}

/* It takes a copy, so that the caller's stream can stay in registers. */
BitStream stream_after_long_unsigned(BitStream stream, uint32_t value, uint32_t order);

ALWAYS_INLINE void stream_bits(BitStream *stream, uint32_t *value, uint32_t count) {
    if (stream_is_reading(stream)) {
        *value = stream_read(stream, count);
    } else {
        stream_write(stream, *value, count);
    }
}

/* Returns the flag: the one given when writing, the one found when reading. */
ALWAYS_INLINE bool stream_flag(BitStream *stream, bool flag) {
    uint32_t bit = flag;
    stream_bits(stream, &bit, 1);
    return bit != 0;
}

/* An Exp-Golomb code: values below 2^order take order + 1 bits, and each doubling two more. */
ALWAYS_INLINE void stream_unsigned(BitStream *stream, uint32_t *value, uint32_t order) {
    if (stream_is_reading(stream)) {
        *value = stream_read_unsigned(stream, order);
    } else if (*value >= 1U << 14 || order >= 14) {
        *stream = stream_after_long_unsigned(*stream, *value, order);
        stream->source = NULL; /* as it was, but the compiler cannot see that */
    } else {
        uint32_t shifted = *value + (1U << order);
        uint32_t width = 31 - (uint32_t)__builtin_clz(shifted);
        uint32_t zeros = width - order;
        stream_write(stream, (shifted << 1 | 1) << zeros, zeros + 1 + width);
    }
}

/* The wrapping difference from an expected value, coded in the order 0, -1, 1, -2 and so on. */
ALWAYS_INLINE void stream_delta(BitStream *stream, uint32_t *value, uint32_t expected,
                                uint32_t order) {
    uint32_t difference = *value - expected;
    uint32_t folded = difference << 1 ^ (0U - (difference >> 31));
    stream_unsigned(stream, &folded, order);
    *value = expected + (folded >> 1 ^ (0U - (folded & 1)));
}

ALWAYS_INLINE void stream_signed(BitStream *stream, int32_t *value, int32_t expected,
                                 uint32_t order) {
    uint32_t raw = (uint32_t)*value;
    stream_delta(stream, &raw, (uint32_t)expected, order);
    *value = (int32_t)raw;
}

/* Pads to a whole byte with zeros, or skips that padding. */
void stream_align(BitStream *stream);

/* For a reader at a whole byte: how many are left, and the next so many as their own stream. */
size_t stream_bytes_left(const BitStream *stream);
BitStream stream_take(BitStream *stream, size_t size);
