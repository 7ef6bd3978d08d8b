/* A smooth curve through a snake's points, walked from the tail to the head. */
#pragma once

#include "client/app/draw/geometry.h"

typedef struct Spine {
    const SceneSnake *snake;
    float length;   /* of what there is to draw */
    float tail_at;  /* beyond `length` if the tail is out of sight */
    uint32_t piece; /* the walk is between this point and the next */
    float piece_start, piece_length;
} Spine;

typedef struct SpinePlace {
    Point at;
    Point tailward; /* of length 1 */
} SpinePlace;

Spine spine_start(const SceneSnake *snake);

/* Distances are from the head, and must not grow from one call to the next. This gives a point of
   the snake within one piece of that place, and is much cheaper than spine_place. */
Point spine_seek(Spine *spine, float distance);

SpinePlace spine_place(Spine *spine, float distance);
