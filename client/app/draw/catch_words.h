/* The name and colour of each style of catch, on the field and in the results. */
#pragma once

#include "client/app/draw/color.h"

typedef struct CatchWords {
    const char *name;
    Color color;
} CatchWords;

static inline const CatchWords *catch_words(CatchStyle style) {
    static const CatchWords STYLES[STYLE_COUNT] = {
        [STYLE_NONE] = {"", RGB_PARTS(0xFFC94A)},
        [STYLE_CHASE] = {"CHASE", RGB_PARTS(0xFFF6DF)},
        [STYLE_COIL] = {"COIL", RGB_PARTS(0xC6F58A)},
        [STYLE_CORNER] = {"CORNER", RGB_PARTS(0x8FE3FF)},
        [STYLE_STEAL] = {"STEAL", RGB_PARTS(0xFF9CCB)},
        [STYLE_PEN] = {"PEN", RGB_PARTS(0xFFC94A)},
    };
    return &STYLES[style];
}
