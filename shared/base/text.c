#include "base/text.h"

#include <string.h>

#include "base/fixed.h"

enum { WORD_MAX = 64 };

static bool continues_a_character(char byte) {
    return ((unsigned char)byte & 0xC0) == 0x80;
}

static int fold(char letter) {
    return letter >= 'A' && letter <= 'Z' ? letter - 'A' + 'a' : letter;
}

static size_t length_up_to(const char *text, size_t limit) {
    size_t length = 0;
    while (length < limit && text[length] != '\0') {
        length++;
    }
    return length;
}

bool text_copy(char *destination, size_t size, const char *source) {
    size_t length = length_up_to(source, size - 1);
    bool whole = source[length] == '\0';
    while (length > 0 && continues_a_character(source[length])) {
        length--;
    }
    memmove(destination, source, length);
    destination[length] = '\0';
    return whole;
}

bool text_equal_folded(const char *a, const char *b) {
    while (*a != '\0' && fold(*a) == fold(*b)) {
        a++;
        b++;
    }
    return *a == '\0' && *b == '\0';
}

uint32_t text_edit_distance(const char *a, const char *b) {
    size_t a_length = length_up_to(a, WORD_MAX);
    size_t b_length = length_up_to(b, WORD_MAX);
    int32_t row[WORD_MAX + 1];
    for (size_t j = 0; j <= b_length; j++) {
        row[j] = (int32_t)j;
    }
    for (size_t i = 1; i <= a_length; i++) {
        int32_t diagonal = row[0]++;
        for (size_t j = 1; j <= b_length; j++) {
            int32_t replaced = diagonal + (fold(a[i - 1]) != fold(b[j - 1]));
            diagonal = row[j];
            row[j] = min_i32(replaced, min_i32(row[j], row[j - 1]) + 1);
        }
    }
    return (uint32_t)row[b_length];
}
