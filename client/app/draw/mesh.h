/* The side of the canvas that this folder's painters use: pictures and textured quads. */
#pragma once

#include "client/app/draw/atlas.h"
#include "client/app/draw/canvas.h"

typedef struct Fonts Fonts;

/* Makes a picture from a recipe, as a new SDL_PIXELFORMAT_RGBA32 surface, or gives NULL. */
typedef SDL_Surface *Painter(const void *recipe);

/* The picture that a painter makes of a recipe, painted only if the atlas does not hold it. The
   recipe's first `size` bytes identify it, so they must hold no padding. The region is valid until
   the next picture is asked for, and has no width if painting failed. */
Region canvas_picture(Canvas *canvas, Painter *painter, const void *recipe, size_t size);

/* A picture that is plain white. */
Region canvas_white(Canvas *canvas);

Fonts *canvas_fonts(Canvas *canvas);

typedef struct KnownWidth {
    uint64_t key;
    int pixels;
} KnownWidth;

/* Where the width of the line with that hash is remembered. Another line's may be there now. */
KnownWidth *canvas_known_width(Canvas *canvas, uint64_t key);

typedef struct MeshCorner {
    Point at;
    Color color;
} MeshCorner;

/* The corners take the region's top left, top right, bottom right and bottom left. */
void canvas_quad(Canvas *canvas, Region region, const MeshCorner corners[4]);
void canvas_blit(Canvas *canvas, Region region, Rect rect, Color color);

/* `along` and `across` lead from the centre to the picture's right and bottom edges. */
void canvas_blit_turned(Canvas *canvas, Region region, Point center, Point along, Point across,
                        Color color);

/* The nearest coordinate that lies between two pixels. */
float canvas_snap(const Canvas *canvas, float value);

/* Pixels enough for a size on the canvas. They come in steps, so that near sizes share a picture.
 */
int canvas_pixels_for(const Canvas *canvas, float size);

/* Transparent black. */
SDL_Surface *picture_create(int width, int height);

static inline Color *picture_pixel(const SDL_Surface *picture, int x, int y) {
    return (Color *)((char *)picture->pixels + y * picture->pitch) + x;
}
