/* Plain shapes with smooth edges. */
#pragma once

#include "client/app/draw/canvas.h"

void draw_rect(Canvas *canvas, Rect rect, Color color);
void draw_gradient(Canvas *canvas, Rect rect, Color top, Color bottom);
void draw_rounded(Canvas *canvas, Rect rect, float radius, Color color);

/* The line lies inside the rectangle. */
void draw_outline(Canvas *canvas, Rect rect, float radius, float width, Color color);

/* A soft shadow or glow that reaches `blur` beyond the rectangle. */
void draw_shadow(Canvas *canvas, Rect rect, float blur, Color color);

/* The card that menus and results stand on: shadow, fill and rim. */
void draw_panel(Canvas *canvas, Rect rect);

void draw_circle(Canvas *canvas, Point center, float radius, Color color);

/* A round patch that fades from its centre to nothing at its edge. */
void draw_glow(Canvas *canvas, Point center, Point radii, Color color);

void draw_line(Canvas *canvas, Point from, Point to, float width, Color color);

/* Part of a ring, clockwise from `start`, in radians. `radius` is that of the line's middle. */
void draw_arc(Canvas *canvas, Point center, float radius, float width, float start, float sweep,
              Color color);
