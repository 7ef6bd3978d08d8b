#include "base/fixed.h"

enum { FRACTION_SCALE_MAX = 1000000000 };

uint32_t square_root(uint64_t value) {
    if (value == 0) {
        return 0;
    }
    /* Newton's method falls monotonically from any start above the root. */
    int half_bits = (65 - __builtin_clzll(value)) / 2;
    uint64_t root = (uint64_t)1 << half_bits;
    uint64_t next = (root + (value >> half_bits)) / 2;
    while (next < root) {
        root = next;
        next = (root + value / root) / 2;
    }
    return (uint32_t)root;
}

Fixed vec_length(Vec v) {
    return (Fixed)square_root((uint64_t)vec_length_squared(v));
}

Vec vec_with_length(Vec v, Fixed length) {
    Fixed current = vec_length(v);
    return current == 0 ? v : vec_scale(v, length, current);
}

static bool is_digit(char letter) {
    return letter >= '0' && letter <= '9';
}

static const char *parse_fraction(const char *text, int64_t *fraction) {
    int64_t digits = 0;
    int64_t scale = 1;
    for (; is_digit(*text); text++) {
        if (scale < FRACTION_SCALE_MAX) {
            digits = digits * 10 + (*text - '0');
            scale *= 10;
        }
    }
    *fraction = divide_rounded(digits * FIXED_ONE, scale);
    return text;
}

bool fixed_parse(const char *text, Fixed *value) {
    bool negative = *text == '-';
    text += negative || *text == '+';
    if (!is_digit(text[*text == '.'])) {
        return false;
    }
    int64_t whole = 0;
    for (; is_digit(*text) && whole <= INT32_MAX; text++) {
        whole = whole * 10 + (*text - '0');
    }
    int64_t fraction = 0;
    if (*text == '.') {
        text = parse_fraction(text + 1, &fraction);
    }
    int64_t magnitude = whole * FIXED_ONE + fraction;
    if (*text != '\0' || magnitude > INT32_MAX) {
        return false;
    }
    *value = (Fixed)(negative ? -magnitude : magnitude);
    return true;
}

/* Traces and bots' views are mostly these numbers, and snprintf takes several times as long. */
const char *fixed_format(Fixed value, char text[FIXED_TEXT_MAX]) {
    int32_t thousandths = (int32_t)divide_rounded((int64_t)value * 1000, FIXED_ONE);
    int32_t rest = abs_i32(thousandths);
    int32_t place = 1000;
    while (rest / 10 >= place) {
        place *= 10;
    }
    char *next = text;
    if (thousandths < 0) {
        *next++ = '-';
    }
    for (; place >= 1000 || rest > 0; place /= 10) {
        if (place == 100) {
            *next++ = '.';
        }
        *next++ = (char)('0' + rest / place);
        rest %= place;
    }
    *next = '\0';
    return text;
}
