/* Small helpers for UTF-8 text. None depends on the locale. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* Copies as many whole characters as fit and always terminates. False if the text was cut. */
bool text_copy(char *destination, size_t size, const char *source);

/* Equality that ignores the case of ASCII letters. */
bool text_equal_folded(const char *a, const char *b);

/* The number of single-byte edits between two short words, ignoring case: for "did you mean". */
uint32_t text_edit_distance(const char *a, const char *b);
