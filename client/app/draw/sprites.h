/* The SVG files of client/app/assets, rasterised at the size at which they are shown.
   The build names each after its file: toad_leap.svg is SPRITE_TOAD_LEAP. Creatures and the pieces
   of a snake face right. */
#pragma once

#include "client/app/draw/canvas.h"
#include "client/app/draw/sprite_names.h"

/* A rock, a bush or a mushroom fills this much of its square. */
#define PROP_SPRITE_FILL 0.9375F

/* Fills a square `size` across, turned clockwise by `angle` radians. COLOR_WHITE tints nothing. */
void draw_sprite(Canvas *canvas, Sprite sprite, Point center, float size, float angle, Color tint);

/* The same, with `stretch` along and across it. A negative one mirrors it. Animate this rather
   than the size, which decides how many pixels are rasterised. */
void draw_sprite_stretched(Canvas *canvas, Sprite sprite, Point center, float size, Point stretch,
                           float angle, Color tint);

/* For SDL_SetWindowIcon. The caller frees it. NULL on failure. */
SDL_Surface *sprite_surface(Sprite sprite, int pixels);
