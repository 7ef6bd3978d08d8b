/* One tick as a labelled SVG: the whole arena, with the standings beside it. */
#pragma once

#include <stdio.h>

#include "tools/sim/placings.h"

typedef struct PictureDef {
    const char *title;
    const char *caption; /* a line under the title, or NULL */
    const Rules *rules;
    Arena arena;
    Tick tick;
    const View *view;
    Events events;
    Placings placings;
    const Names *names;
} PictureDef;

void picture_draw(FILE *file, const PictureDef *def);

/* The same, with all but the words taken from the world. */
void picture_draw_world(FILE *file, const char *title, const char *caption, World *world,
                        Events events, const Names *names);
