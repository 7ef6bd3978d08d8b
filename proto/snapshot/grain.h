/* Fixed-point values on the wire: rounded to a grain of 2^shift, and coded in those grains. */
#pragma once

#include "base/fixed.h"
#include "proto/snapshot/bits.h"

enum {
    GRAIN_EXACT = 0,
    GRAIN_256TH = FIXED_BITS - 8,
    GRAIN_EIGHTH = FIXED_BITS - 3,
    GRAIN_QUARTER = FIXED_BITS - 2,
    GRAIN_HALF = FIXED_BITS - 1,
    GRAIN_WHOLE = FIXED_BITS,

    /* No decoded value is larger, so a receiver can add a few of them without overflow. */
    WIRE_VALUE_MAX = 1 << 29,
};

/* Halves round up. */
ALWAYS_INLINE Fixed grain_round(int64_t value, uint32_t shift) {
    int64_t grain = (int64_t)1 << shift;
    int64_t rounded = (value + grain / 2) & -grain;
    if (__builtin_expect(rounded < -WIRE_VALUE_MAX || rounded > WIRE_VALUE_MAX, 0)) {
        return rounded < 0 ? -WIRE_VALUE_MAX : WIRE_VALUE_MAX;
    }
    return (Fixed)rounded;
}

ALWAYS_INLINE Vec grain_round_vec(Vec v, uint32_t shift) {
    return (Vec){grain_round(v.x, shift), grain_round(v.y, shift)};
}

/* Both values are on the grain already. */
ALWAYS_INLINE void code_fixed(BitStream *stream, Fixed *value, Fixed expected, uint32_t shift,
                              uint32_t order) {
    int32_t grains = *value >> shift;
    stream_signed(stream, &grains, expected >> shift, order);
    if (stream_is_reading(stream)) {
        int32_t limit = WIRE_VALUE_MAX >> shift;
        stream_require(stream, grains >= -limit && grains <= limit);
        *value = stream_ok(stream) ? grains * (1 << shift) : 0;
    }
}

ALWAYS_INLINE void code_vec(BitStream *stream, Vec *value, Vec expected, uint32_t shift,
                            uint32_t order) {
    code_fixed(stream, &value->x, expected.x, shift, order);
    code_fixed(stream, &value->y, expected.y, shift, order);
}

/* A length or a speed, in whole units. */
ALWAYS_INLINE void code_size(BitStream *stream, Fixed *value, Fixed expected, uint32_t order) {
    code_fixed(stream, value, expected, GRAIN_WHOLE, order);
    stream_require(stream, *value >= 0);
}

/* A kind, a state or a cause. Values that this build has no name for pass through. */
ALWAYS_INLINE void code_word(BitStream *stream, uint8_t *word, uint32_t order) {
    uint32_t value = *word;
    stream_unsigned(stream, &value, order);
    stream_require(stream, value <= UINT8_MAX);
    *word = (uint8_t)value;
}
