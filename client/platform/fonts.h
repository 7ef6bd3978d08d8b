/* Lines of text, measured and drawn by the system: it picks fonts, shapes letters, and orders words
   by Unicode's bidirectional algorithm, in a paragraph that reads from the left. Sizes and
   positions are in pixels, from the left end of the line's baseline, with y down. */
#pragma once

#include <SDL.h>
#include <stdbool.h>

#include "base/error.h"

typedef struct Fonts Fonts;

/* In Quicksand, medium or bold. What that lacks comes from any other font. */
typedef struct TextLine {
    const char *text; /* valid UTF-8, with no character below the space */
    int pixels;       /* the font's size */
    bool bold;
} TextLine;

Fonts *fonts_create(Error *error);

/* Takes NULL. */
void fonts_destroy(Fonts *fonts);

/* The line's width. The caller remembers it, as it does what is rendered. */
int fonts_measure(Fonts *fonts, TextLine line);

/* The x of a caret at that byte: where the character before it ends, in its direction of reading.
   With nothing visible before it, it is where the next one begins. */
int fonts_caret(Fonts *fonts, TextLine line, size_t offset);

/* That area of the line, as a new SDL_PIXELFORMAT_RGBA32 surface with straight alpha, or NULL.
   Letters are in `color`, which is opaque, and emoji in their own colours. With `outline` above 0
   the letters are not filled but stroked, that far to either side of their edge. */
SDL_Surface *fonts_render(Fonts *fonts, TextLine line, SDL_Rect area, SDL_Color color, int outline);
