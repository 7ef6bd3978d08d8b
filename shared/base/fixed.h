/* Fixed-point numbers and vectors. Integers give the same results on every platform. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* 1/4096ths: a little over 500,000 each way, and any three decimals survive a round trip. */
typedef int32_t Fixed;

enum { FIXED_BITS = 12, FIXED_ONE = 1 << FIXED_BITS, FIXED_TEXT_MAX = 16 };

/* Constants: FIXED(20) is 20, and FIXED_MILLI(1800) is 1.8. */
#define FIXED(whole) ((Fixed)((whole)*FIXED_ONE))
#define FIXED_MILLI(thousandths) ((Fixed)(((thousandths) * (int64_t)FIXED_ONE + 500) / 1000))

typedef struct Vec {
    Fixed x, y;
} Vec;

static inline int32_t min_i32(int32_t a, int32_t b) {
    return a < b ? a : b;
}

static inline int32_t max_i32(int32_t a, int32_t b) {
    return a > b ? a : b;
}

static inline uint32_t min_u32(uint32_t a, uint32_t b) {
    return a < b ? a : b;
}

static inline uint32_t max_u32(uint32_t a, uint32_t b) {
    return a > b ? a : b;
}

static inline int32_t clamp_i32(int32_t value, int32_t low, int32_t high) {
    return min_i32(max_i32(value, low), high);
}

static inline int32_t abs_i32(int32_t value) {
    return value < 0 ? -value : value;
}

/* Halves round away from zero, so a mirrored match stays mirrored. The divisor is positive. */
static inline int64_t divide_rounded(int64_t value, int64_t divisor) {
    return (value < 0 ? value - divisor / 2 : value + divisor / 2) / divisor;
}

static inline Fixed fixed_mul(Fixed a, Fixed b) {
    return (Fixed)divide_rounded((int64_t)a * b, FIXED_ONE);
}

static inline Fixed fixed_div(Fixed a, Fixed positive) {
    return (Fixed)divide_rounded((int64_t)a * FIXED_ONE, positive);
}

static inline int32_t fixed_round(Fixed value) {
    return (int32_t)divide_rounded(value, FIXED_ONE);
}

/* In the same scale as vec_length_squared, for comparing distances without a square root. */
static inline int64_t fixed_squared(Fixed value) {
    return (int64_t)value * value;
}

static inline Vec vec_add(Vec a, Vec b) {
    return (Vec){a.x + b.x, a.y + b.y};
}

static inline Vec vec_sub(Vec a, Vec b) {
    return (Vec){a.x - b.x, a.y - b.y};
}

static inline bool vec_equal(Vec a, Vec b) {
    return a.x == b.x && a.y == b.y;
}

static inline int64_t vec_dot(Vec a, Vec b) {
    return (int64_t)a.x * b.x + (int64_t)a.y * b.y;
}

static inline int64_t vec_cross(Vec a, Vec b) {
    return (int64_t)a.x * b.y - (int64_t)a.y * b.x;
}

static inline int64_t vec_length_squared(Vec v) {
    return vec_dot(v, v);
}

/* v times numerator / denominator. The denominator is positive. */
static inline Vec vec_scale(Vec v, int32_t numerator, int32_t denominator) {
    return (Vec){(Fixed)divide_rounded((int64_t)v.x * numerator, denominator),
                 (Fixed)divide_rounded((int64_t)v.y * numerator, denominator)};
}

/* Rounds down. */
uint32_t square_root(uint64_t value);

Fixed vec_length(Vec v);

/* The same direction with another length. The zero vector stays zero. */
Vec vec_with_length(Vec v, Fixed length);

/* Reads a whole string such as "-12.5". False if it is no decimal number or does not fit. */
bool fixed_parse(const char *text, Fixed *value);

/* Writes up to three decimals, without trailing zeros, and returns `text`. */
const char *fixed_format(Fixed value, char text[FIXED_TEXT_MAX]);
