/* Draws whatever stays where it appears. */
#pragma once

#include "client/app/draw/lens.h"

/* Flat things lie under the creatures and snakes, and tall ones stand over them. */
typedef enum PropLayer { PROP_LAYER_FLAT, PROP_LAYER_TALL } PropLayer;

/* `at` is on the canvas. */
void prop_draw(const Lens *lens, const SceneProp *prop, Point at, PropLayer layer);

/* A headstone's name and cause of death. */
void prop_draw_epitaph(const Lens *lens, const SceneProp *prop, Point at, float opacity);
