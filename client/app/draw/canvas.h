/* A frame being drawn. Shapes, sprites and text share one texture, so they go out in few batches.

   Coordinates are logical, with y down. The canvas is at least CANVAS_WIDTH by CANVAS_HEIGHT and
   grows along one axis to the window's shape. Everything is rasterised at the real pixel size. */
#pragma once

#include <SDL.h>

#include "base/error.h"
#include "client/app/draw/color.h"
#include "client/app/draw/geometry.h"

enum { CANVAS_WIDTH = 1280, CANVAS_HEIGHT = 800 };

typedef struct Canvas Canvas;

typedef struct CanvasStats {
    uint32_t triangles, draw_calls;
} CanvasStats;

/* The renderer must outlive the canvas. NULL if there is no usable font or texture. */
Canvas *canvas_create(SDL_Renderer *renderer, Error *error);
void canvas_destroy(Canvas *canvas);

/* Call on SDL_RENDER_DEVICE_RESET, after which textures have lost their content. */
void canvas_reset(Canvas *canvas);

/* Fits the canvas to the renderer's output, and clears it. */
void canvas_begin(Canvas *canvas);

/* Hands what is left to the renderer. The caller then presents the frame or reads its pixels. */
CanvasStats canvas_end(Canvas *canvas);

/* The logical size of a window, whether that is measured in points or in pixels. */
Point canvas_size_for(int window_width, int window_height);

/* Where a mouse event's position lies on the canvas. The size is that of SDL_GetWindowSize. */
Point canvas_from_window(Point position, int window_width, int window_height);

Rect canvas_bounds(const Canvas *canvas);
float canvas_pixels_per_unit(const Canvas *canvas);

/* Clips nest, up to 8 deep. Each push and pop costs a draw call. */
void canvas_push_clip(Canvas *canvas, Rect clip);
void canvas_pop_clip(Canvas *canvas);

/* Multiplies the alpha of all that follows, and returns the value to restore. */
float canvas_set_opacity(Canvas *canvas, float opacity);
