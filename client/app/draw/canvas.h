/* A frame being drawn. Shapes, sprites and text share one texture, so they go out in few batches.

   Coordinates are logical, with y down. The canvas is CANVAS_WIDTH by CANVAS_HEIGHT and grows along
   one axis to the window's shape. Where that would be too small to read or touch, it has fewer
   units instead, and the screens reflow. Everything is rasterised at the real pixel size. */
#pragma once

#include <SDL.h>

#include "base/error.h"
#include "client/app/draw/color.h"
#include "client/app/draw/geometry.h"

enum { CANVAS_WIDTH = 1280, CANVAS_HEIGHT = 800 };

/* In a window's points, which in a browser are CSS pixels. */
enum { TARGET_POINTS_MIN = 44, TEXT_POINTS_MIN = 12 };

typedef struct Canvas Canvas;

typedef struct CanvasShape {
    Point size;
    Rect safe;   /* what no notch or keyboard covers */
    float point; /* the length of one of the window's points */
} CanvasShape;

typedef struct CanvasStats {
    uint32_t triangles, draw_calls;
} CanvasStats;

/* The renderer must outlive the canvas. NULL if there is no usable font or texture. */
Canvas *canvas_create(SDL_Renderer *renderer, Error *error);
void canvas_destroy(Canvas *canvas);

/* Call on SDL_RENDER_DEVICE_RESET, after which textures have lost their content. */
void canvas_reset(Canvas *canvas);

/* For a window of that size, of which `safe` is uncovered; both in points. */
CanvasShape canvas_shape_for(Point window, Rect safe);

/* Stretches that shape over the renderer's output. Until then it has a desktop's. */
void canvas_fit(Canvas *canvas, CanvasShape shape);

/* Clears it. */
void canvas_begin(Canvas *canvas);

/* Hands what is left to the renderer. The caller then presents the frame or reads its pixels. */
CanvasStats canvas_end(Canvas *canvas);

/* The logical size of a window that is measured in points. */
Point canvas_size_for(int window_width, int window_height);

/* Where a mouse event's position lies on the canvas. The size is that of SDL_GetWindowSize. */
Point canvas_from_window(Point position, int window_width, int window_height);

CanvasShape canvas_shape(const Canvas *canvas);
Rect canvas_bounds(const Canvas *canvas);
float canvas_pixels_per_unit(const Canvas *canvas);

/* Clips nest, up to 8 deep. Each push and pop costs a draw call. */
void canvas_push_clip(Canvas *canvas, Rect clip);
void canvas_pop_clip(Canvas *canvas);

/* Multiplies the alpha of all that follows, and returns the value to restore. */
float canvas_set_opacity(Canvas *canvas, float opacity);
