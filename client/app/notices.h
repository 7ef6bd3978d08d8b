/* Things that went wrong without stopping the game. Each is shown for a while, and printed. */
#pragma once

#include <stdint.h>

#include "base/error.h"

enum { NOTICES_MAX = 8 };

typedef struct Notices {
    Error items[NOTICES_MAX]; /* oldest first; further ones are only printed */
    uint32_t count;
    float seconds_shown;
} Notices;

void notices_add(Notices *notices, const Error *notice);

/* The one to show after that much more time, or NULL. */
const char *notices_advance(Notices *notices, float seconds);

/* Writes a line to standard error, with the program's name. */
void print_problem(const char *text);
