/* Points and rectangles. */
#pragma once

#include "client/core/point.h"

#define HALF_TURN 3.14159265F
#define FULL_TURN 6.28318531F

typedef struct Rect {
    float x, y, w, h;
} Rect;

static inline float unit_clamp(float value) {
    return clamp_float(value, 0, 1);
}

/* From 0 to 1, fast at first and settling gently. */
static inline float ease_out(float progress) {
    float left = 1 - unit_clamp(progress);
    return 1 - left * left * left;
}

/* Swings between 0 and 1. */
static inline float pulse(double seconds, float per_second) {
    return 0.5F + 0.5F * sinf((float)fmod(seconds * per_second, 1) * FULL_TURN);
}

static inline Point point_mix(Point a, Point b, float share) {
    return (Point){mix_float(a.x, b.x, share), mix_float(a.y, b.y, share)};
}

static inline Point point_polar(float angle, float size) {
    return (Point){cosf(angle) * size, sinf(angle) * size};
}

static inline Point point_turned(Point a, float angle) {
    Point turn = point_polar(angle, 1);
    return (Point){a.x * turn.x - a.y * turn.y, a.x * turn.y + a.y * turn.x};
}

static inline Rect rect_around(Point center, float w, float h) {
    return (Rect){center.x - w / 2, center.y - h / 2, w, h};
}

static inline Point rect_center(Rect rect) {
    return (Point){rect.x + rect.w / 2, rect.y + rect.h / 2};
}

static inline float rect_right(Rect rect) {
    return rect.x + rect.w;
}

static inline float rect_bottom(Rect rect) {
    return rect.y + rect.h;
}

/* A negative margin grows it. */
static inline Rect rect_inset(Rect rect, float margin) {
    return (Rect){rect.x + margin, rect.y + margin, rect.w - 2 * margin, rect.h - 2 * margin};
}

static inline bool rect_contains(Rect rect, Point point) {
    return point.x >= rect.x && point.x < rect.x + rect.w && point.y >= rect.y &&
           point.y < rect.y + rect.h;
}

static inline bool rect_has_area(Rect rect) {
    return rect.w > 0 && rect.h > 0;
}

/* It has no area if the two do not meet. */
static inline Rect rect_overlap(Rect a, Rect b) {
    float x = fmaxf(a.x, b.x);
    float y = fmaxf(a.y, b.y);
    return (Rect){x, y, fminf(a.x + a.w, b.x + b.w) - x, fminf(a.y + a.h, b.y + b.h) - y};
}

/* From 0 to 1 as `share` is, but level at both ends. */
static inline float smoothstep(float share) {
    return share * share * (3 - 2 * share);
}
