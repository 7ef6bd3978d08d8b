/* Draws whatever stays where it appears. */
#pragma once

#include "client/app/draw/lens.h"

/* Flat things lie under the creatures and snakes, and tall ones stand over them. */
typedef enum PropLayer { PROP_LAYER_FLAT, PROP_LAYER_TALL } PropLayer;

/* `at` is on the canvas. */
void prop_draw(const Lens *lens, const SceneProp *prop, Point at, PropLayer layer);

/* A headstone's name and cause of death. */
void prop_draw_epitaph(const Lens *lens, const SceneProp *prop, Point at, float opacity);

/* Until its litter comes out. 0 if that is past, or if its announcement was not seen. */
float burrow_seconds_left(const Rules *rules, const SceneProp *burrow);

void prop_draw_countdown(const Lens *lens, const Rules *rules, const SceneProp *burrow, Point at);

static inline bool prop_is_obstacle(const SceneProp *prop) {
    return prop->kind == PROP_ROCK || prop->kind == PROP_BUSH || prop->kind == PROP_MUSHROOM;
}
