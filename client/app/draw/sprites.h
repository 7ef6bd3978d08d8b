/* The SVG files of client/app/assets, rasterised at the size at which they are shown. */
#pragma once

#include "client/app/draw/canvas.h"

#define PROP_SPRITE_FILL 0.9375F

typedef enum Sprite {
    /* White symbols, to be tinted. The arrow points right. */
    SPRITE_ARROW,
    SPRITE_BOT,
    SPRITE_CHAT,
    SPRITE_CHECK,
    SPRITE_CROSS,
    SPRITE_LOCK,
    SPRITE_LOG,
    SPRITE_MENU,
    SPRITE_MUTE,
    SPRITE_PAUSE,
    SPRITE_PLAY,
    SPRITE_SIGNAL,
    SPRITE_SKULL,
    SPRITE_STAR,

    /* Badges in their own colours. */
    SPRITE_APP_ICON,
    SPRITE_ALERT,
    SPRITE_CROWN,
    SPRITE_HEART,
    SPRITE_MOON,
    SPRITE_SUN,

    /* Pieces of a snake, facing right. The head and its mark are tinted. */
    SPRITE_HEAD,
    SPRITE_HEAD_MARK,
    SPRITE_HEAD_GLOSS,
    SPRITE_EYE,
    SPRITE_TONGUE,

    /* Creatures, facing right. A mouse's coat is tinted, and its face is laid over that. */
    SPRITE_MOUSE_COAT,
    SPRITE_MOUSE_FACE,
    SPRITE_MOUSE_TAIL,
    SPRITE_PAWS,
    SPRITE_VOLE,
    SPRITE_TOAD,
    SPRITE_TOAD_LEAP,
    SPRITE_WEASEL,
    SPRITE_WEASEL_TAIL,

    /* Props. A rock, a bush or a mushroom fills PROP_SPRITE_FILL of its square. */
    SPRITE_ROCK,
    SPRITE_ROCK_MOSSY,
    SPRITE_BUSH,
    SPRITE_BUSH_FLOWERING,
    SPRITE_MUSHROOM,
    SPRITE_HEADSTONE,
    SPRITE_TALL_GRASS,
    SPRITE_JELLY,

    /* The meadow, its wall and what flies about. */
    SPRITE_TUFT,
    SPRITE_CLOVER,
    SPRITE_DAISIES,
    SPRITE_BUTTERCUPS,
    SPRITE_SOIL,
    SPRITE_THORNS,
    SPRITE_LEAF,
    SPRITE_PUFF,
    SPRITE_SPARK,
    SPRITE_COUNT
} Sprite;

/* Fills a square `size` across, turned clockwise by `angle` radians. COLOR_WHITE tints nothing. */
void draw_sprite(Canvas *canvas, Sprite sprite, Point center, float size, float angle, Color tint);

/* The same, with `stretch` along and across it. A negative one mirrors it. Animate this rather
   than the size, which decides how many pixels are rasterised. */
void draw_sprite_stretched(Canvas *canvas, Sprite sprite, Point center, float size, Point stretch,
                           float angle, Color tint);

/* For SDL_SetWindowIcon. The caller frees it. NULL on failure. */
SDL_Surface *sprite_surface(Sprite sprite, int pixels);
