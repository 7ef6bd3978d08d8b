/* Draws whatever moves by itself. A new kind is a row in creatures.c and a sprite. */
#pragma once

#include "client/app/draw/lens.h"

/* `at` is on the canvas. Without `in_detail`, a crowd saves the triangles of paws and dust. */
void creature_draw(const Lens *lens, const SceneCreature *creature, Point at, bool in_detail);

/* The signs that must show over bodies, grass and darkness: fright, daze and a weasel's signal. */
void creature_draw_signs(const Lens *lens, const SceneCreature *creature, Point at);

/* How long it is, in world units. */
float creature_size(CreatureKind kind);

/* Lighter and brighter the faster a mouse can run. */
Color mouse_coat_color(float swiftness);
