/* Draws the meadow, its edges and its night. */
#pragma once

#include "client/app/draw/lens.h"

/* Fills the frame. `walls` is the size of a walled arena, or 0 for an endless meadow. */
void ground_draw(const Lens *lens, Point walls);

/* `head` is the player's, near which a wall glows; it may be NULL. */
void ground_draw_walls(const Lens *lens, Point walls, const Point *head);

/* A line of stepping dots where a wrapping arena meets itself. */
void ground_draw_seams(const Lens *lens);

/* Dims all but the surroundings of a canvas position. `depth` runs from 0, day, to 1. */
void ground_draw_night(const Lens *lens, Point lantern, float depth);
