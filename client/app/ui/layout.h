/* Laying out by cutting pieces off an area. Each cut leaves a gap behind it. */
#pragma once

#include "client/app/draw/geometry.h"

#define UI_GAP 10.0F
#define UI_ROW 50.0F
#define UI_TALL_ROW 74.0F
#define UI_RADIUS 12.0F
#define UI_PADDING 18.0F

static inline Rect cut_top(Rect *area, float height) {
    Rect piece = {area->x, area->y, area->w, height};
    area->y += height + UI_GAP;
    area->h -= height + UI_GAP;
    return piece;
}

static inline Rect cut_bottom(Rect *area, float height) {
    Rect piece = {area->x, area->y + area->h - height, area->w, height};
    area->h -= height + UI_GAP;
    return piece;
}

static inline Rect cut_left(Rect *area, float width) {
    Rect piece = {area->x, area->y, width, area->h};
    area->x += width + UI_GAP;
    area->w -= width + UI_GAP;
    return piece;
}

static inline Rect cut_right(Rect *area, float width) {
    Rect piece = {area->x + area->w - width, area->y, width, area->h};
    area->w -= width + UI_GAP;
    return piece;
}

/* The width of each of `count` equal pieces. */
static inline float share_of(Rect area, uint32_t count) {
    return (area.w - UI_GAP * (float)(count - 1)) / (float)count;
}

/* Where a line of text stands that is `indent` from the left, or from the right. */
static inline Point left_of(Rect rect, float indent) {
    return (Point){rect.x + indent, rect.y + rect.h / 2};
}

static inline Point right_of(Rect rect, float indent) {
    return (Point){rect.x + rect.w - indent, rect.y + rect.h / 2};
}
