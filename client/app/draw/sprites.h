/* The SVG files of client/app/assets, rasterised at the size at which they are shown. */
#pragma once

#include "client/app/draw/canvas.h"

typedef enum Sprite {
    /* White symbols, to be tinted. The arrow points right. */
    SPRITE_ARROW,
    SPRITE_BOT,
    SPRITE_CHAT,
    SPRITE_CHECK,
    SPRITE_CROSS,
    SPRITE_LOCK,
    SPRITE_MENU,
    SPRITE_MUTE,
    SPRITE_PAUSE,
    SPRITE_PLAY,
    SPRITE_SIGNAL,
    SPRITE_STAR,

    /* In their own colours. */
    SPRITE_APP_ICON,
    SPRITE_CROWN,
    SPRITE_COUNT
} Sprite;

/* Fills a square `size` across, turned clockwise by `angle` radians. COLOR_WHITE tints nothing. */
void draw_sprite(Canvas *canvas, Sprite sprite, Point center, float size, float angle, Color tint);

/* For SDL_SetWindowIcon. The caller frees it. NULL on failure. */
SDL_Surface *sprite_surface(Sprite sprite, int pixels);
