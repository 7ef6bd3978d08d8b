/* Things of the field, shown outside it. `seconds` animates them; hold it still for reduced motion.
 */
#pragma once

#include "client/app/draw/canvas.h"

/* A wriggling snake in a skin. Best in a box about five times as wide as
   it is high. */
void draw_skin_preview(Canvas *canvas, Rect box, uint32_t skin, double seconds);

/* A head and a piece of body, to stand beside a name. It is 2.4 times as wide as high. */
void draw_skin_swatch(Canvas *canvas, Point center, float height, uint32_t skin);

/* The game's name with a snake and a mouse. It is about a third as high as it is wide. */
void draw_logo(Canvas *canvas, Point center, float width, double seconds);

/* It is about `size` across. */
void draw_creature_portrait(Canvas *canvas, CreatureKind kind, Point center, float size);

/* The same, with the coat and the build of that SceneCreature.swiftness. */
void draw_prey_portrait(Canvas *canvas, CreatureKind kind, float swiftness, Point center,
                        float size);
