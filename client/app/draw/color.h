/* Colours, and the palette that the field, the HUD and the menus share. */
#pragma once

#include <SDL_pixels.h>

#include "client/app/draw/geometry.h"

typedef SDL_Color Color;

/* RGB_PARTS is for the initialisers of tables, where C allows no compound literal. */
#define RGB_PARTS(hex)                                                                             \
    { ((hex) >> 16) & 0xFF, ((hex) >> 8) & 0xFF, (hex)&0xFF, 0xFF }
#define RGB(hex) ((Color)RGB_PARTS(hex))

#define COLOR_WHITE RGB(0xFFFFFF)
#define COLOR_NIGHT RGB(0x121D16)  /* backdrops, shadows and text fields */
#define COLOR_PANEL RGB(0x20332A)  /* cards and menus */
#define COLOR_RAISED RGB(0x36523F) /* a button or a row on a panel */
#define COLOR_HOVER RGB(0x4B7053)
#define COLOR_TEXT RGB(0xFFF6DF)
#define COLOR_MUTED RGB(0xB4C6A6)
#define COLOR_ACCENT RGB(0xFFC94A) /* focus, the main button, the leader, the player's own row */
#define COLOR_INK RGB(0x33260F)    /* text on COLOR_ACCENT */
#define COLOR_GOOD RGB(0x9BDB5E)
#define COLOR_WARNING RGB(0xFF9F43)
#define COLOR_DANGER RGB(0xFF6553)
#define COLOR_PERSON RGB(0x8FE3FF) /* sets people off from bots */
#define COLOR_NEST RGB(0xFFE97A)

static inline Color color_fade(Color color, float opacity) {
    color.a = (uint8_t)((float)color.a * unit_clamp(opacity) + 0.5F);
    return color;
}

static inline Color color_mix(Color from, Color to, float share) {
    share = unit_clamp(share);
    return (Color){(uint8_t)(mix_float(from.r, to.r, share) + 0.5F),
                   (uint8_t)(mix_float(from.g, to.g, share) + 0.5F),
                   (uint8_t)(mix_float(from.b, to.b, share) + 0.5F),
                   (uint8_t)(mix_float(from.a, to.a, share) + 0.5F)};
}
