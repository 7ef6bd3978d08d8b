/* Draws pens. What flies up as one closes is in effects.c. */
#pragma once

#include "client/app/draw/lens.h"

/* Under the animals: the ground in the snake's colour, and the sign with the factor and the time.
 */
void pens_draw_ground(const Lens *lens, const Scene *scene);
void pens_draw_signs(const Lens *lens, const Scene *scene);

/* Over the bodies: the light that runs round a new wall, and the gate that is about to open. */
void pens_draw_walls(const Lens *lens, const Scene *scene);

/* A skin's colour, lightened where it would be lost on grass. */
Color pen_color(uint32_t skin);

/* What a pen on so many prey multiplies points by. */
uint32_t pen_factor(const Rules *rules, uint32_t size);
