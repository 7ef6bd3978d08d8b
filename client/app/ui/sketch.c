#include "client/app/ui/sketch.h"

#include <stdlib.h>
#include <string.h>

#include "base/memory.h"
#include "client/app/draw/portraits.h"

void sketch_clear(Sketch *sketch) {
    while (sketch->count > 0) {
        free((char *)sketch->marks[--sketch->count].text);
    }
}

void sketch_draw(const Sketch *sketch, Canvas *canvas) {
    for (uint32_t i = 0; i < sketch->count; i++) {
        sketch->marks[i].paint(canvas, &sketch->marks[i]);
    }
}

void sketch_add(Sketch *sketch, SketchMark mark) {
    if (mark.text) {
        size_t size = strlen(mark.text) + 1;
        mark.text = memcpy(memory_new(size, 1), mark.text, size);
    }
    sketch->marks =
        memory_reserve(sketch->marks, &sketch->capacity, sketch->count + 1, sizeof mark);
    sketch->marks[sketch->count++] = mark;
}

static void paint_text(Canvas *canvas, const SketchMark *mark) {
    draw_text(canvas, mark->at, mark->style, mark->text);
}

void sketch_text(Sketch *sketch, Point at, TextStyle style, const char *text) {
    sketch_add(sketch, (SketchMark){paint_text, .at = at, .style = style, .text = text});
}

static void paint_paragraph(Canvas *canvas, const SketchMark *mark) {
    draw_paragraph(canvas, mark->at, mark->style, mark->text);
}

void sketch_paragraph(Sketch *sketch, Point at, TextStyle style, const char *text) {
    sketch_add(sketch, (SketchMark){paint_paragraph, .at = at, .style = style, .text = text});
}

static void paint_rect(Canvas *canvas, const SketchMark *mark) {
    draw_rect(canvas, mark->rect, mark->color);
}

void sketch_rect(Sketch *sketch, Rect rect, Color color) {
    sketch_add(sketch, (SketchMark){paint_rect, rect, .color = color});
}

static void paint_rounded(Canvas *canvas, const SketchMark *mark) {
    draw_rounded(canvas, mark->rect, mark->size, mark->color);
}

void sketch_rounded(Sketch *sketch, Rect rect, float radius, Color color) {
    sketch_add(sketch, (SketchMark){paint_rounded, rect, .color = color, .size = radius});
}

static void paint_outline(Canvas *canvas, const SketchMark *mark) {
    draw_outline(canvas, mark->rect, mark->size, mark->width, mark->color);
}

void sketch_outline(Sketch *sketch, Rect rect, float radius, float width, Color color) {
    sketch_add(sketch,
               (SketchMark){paint_outline, rect, .color = color, .size = radius, .width = width});
}

static void paint_circle(Canvas *canvas, const SketchMark *mark) {
    draw_circle(canvas, mark->at, mark->size, mark->color);
}

void sketch_circle(Sketch *sketch, Point center, float radius, Color color) {
    sketch_add(sketch, (SketchMark){paint_circle, .at = center, .color = color, .size = radius});
}

static void paint_sprite(Canvas *canvas, const SketchMark *mark) {
    draw_sprite(canvas, (Sprite)mark->which, mark->at, mark->size, mark->angle, mark->color);
}

void sketch_sprite(Sketch *sketch, Sprite sprite, Point center, float size, float angle,
                   Color tint) {
    sketch_add(sketch, (SketchMark){paint_sprite, .at = center, .color = tint, .size = size,
                                    .angle = angle, .which = sprite});
}

static void paint_logo(Canvas *canvas, const SketchMark *mark) {
    draw_logo(canvas, mark->at, mark->width, mark->seconds);
}

void sketch_logo(Sketch *sketch, Point center, float width, double seconds) {
    sketch_add(sketch, (SketchMark){paint_logo, .at = center, .width = width, .seconds = seconds});
}

static void paint_push_clip(Canvas *canvas, const SketchMark *mark) {
    canvas_push_clip(canvas, mark->rect);
}

void sketch_push_clip(Sketch *sketch, Rect clip) {
    sketch_add(sketch, (SketchMark){paint_push_clip, .rect = clip});
}

static void paint_pop_clip(Canvas *canvas, const SketchMark *mark) {
    (void)mark;
    canvas_pop_clip(canvas);
}

void sketch_pop_clip(Sketch *sketch) {
    sketch_add(sketch, (SketchMark){.paint = paint_pop_clip});
}
