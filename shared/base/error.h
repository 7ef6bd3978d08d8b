/* Why something failed, in words for a person. The caller owns the Error. */
#pragma once

#include <stdbool.h>

enum { ERROR_TEXT_MAX = 512 };

typedef struct Error {
    char text[ERROR_TEXT_MAX];
} Error;

/* The exit statuses of every program. */
enum { EXIT_OK = 0, EXIT_FAILED = 1, EXIT_BAD_INPUT = 2 };

/* Both return false, so that a failing function can end with `return error_set(...)`. */
__attribute__((format(printf, 2, 3))) bool error_set(Error *error, const char *format, ...);

/* Puts context, such as a file and line, in front of what the error already says. */
__attribute__((format(printf, 2, 3))) bool error_prefix(Error *error, const char *format, ...);
