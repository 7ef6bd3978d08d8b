/* Short texts for the screens, passed by value. */
#pragma once

#include "client/app/input/bindings.h"

typedef struct Phrase {
    char text[128];
} Phrase;

__attribute__((format(printf, 1, 2))) Phrase phrase(const char *format, ...);

const char *difficulty_label(uint32_t difficulty);
Phrase phrase_count(uint32_t count, const char *singular); /* "No bots", "1 bot", "7 bots" */
Phrase phrase_clock(uint32_t seconds);
Phrase phrase_date(int64_t seconds_since_1970);
Phrase phrase_steering_keys(const Bindings *bindings); /* "W A S D or arrows" */
