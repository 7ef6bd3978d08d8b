/* What a screen looks like this frame. A screen paints nothing itself: as it updates, it and its
   widgets add marks here, and the frame draws them afterward, in order. */
#pragma once

#include "client/app/draw/shapes.h"
#include "client/app/draw/sprites.h"
#include "client/app/draw/text.h"

typedef struct SketchMark SketchMark;

/* One thing to draw. Its painter gives the other fields their meaning, and need not use all. */
struct SketchMark {
    void (*paint)(Canvas *canvas, const SketchMark *mark);
    Rect rect;
    Point at;
    Color color;
    float size, angle, width;
    uint32_t which; /* such as a sprite or a skin */
    double seconds;
    TextStyle style;
    const char *text; /* may be NULL; the sketch keeps a copy */
    const void *data; /* in the state of the screen that made it */
};

/* All zero is an empty one. To be rid of it, clear it and free its marks. */
typedef struct Sketch {
    SketchMark *marks;
    uint32_t count, capacity;
} Sketch;

void sketch_clear(Sketch *sketch);
void sketch_draw(const Sketch *sketch, Canvas *canvas);

/* For a picture of a screen's own. */
void sketch_add(Sketch *sketch, SketchMark mark);

/* Each is as the function of client/app/draw with the like name. */
void sketch_text(Sketch *sketch, Point at, TextStyle style, const char *text);
void sketch_paragraph(Sketch *sketch, Point at, TextStyle style, const char *text);
void sketch_rect(Sketch *sketch, Rect rect, Color color);
void sketch_rounded(Sketch *sketch, Rect rect, float radius, Color color);
void sketch_outline(Sketch *sketch, Rect rect, float radius, float width, Color color);
void sketch_circle(Sketch *sketch, Point center, float radius, Color color);
void sketch_sprite(Sketch *sketch, Sprite sprite, Point center, float size, float angle,
                   Color tint);
void sketch_logo(Sketch *sketch, Point center, float width, double seconds);
void sketch_push_clip(Sketch *sketch, Rect clip);
void sketch_pop_clip(Sketch *sketch);
