/* The colours and patterns of snakes. No two of the first sixteen rely on hue to differ. */
#pragma once

#include "client/app/draw/mesh.h"

/* In world units: a pattern repeats after SKIN_PERIOD, on a body of SKIN_RADIUS. The picture
   reaches to SKIN_REACH, for the shade that sets a body off from whatever it lies on. */
#define SKIN_PERIOD 48.0F
#define SKIN_RADIUS 10.0F
#define SKIN_REACH 14.0F

/* Any number names a skin: see skin_shown. */
Color skin_ground_color(uint32_t skin);
Color skin_mark_color(uint32_t skin);

/* One period of a straight body that runs from left to right, head first. A tail squeezes the
   picture, so each step of `thinning` from 0 gives it a wider outline and softer edges. */
SDL_Surface *skin_paint(uint32_t skin, int width, int height, int thinning);

/* That picture in the atlas, for a body shown at `scale` canvas units to a world unit. */
Region skin_region(Canvas *canvas, uint32_t skin, float scale, int thinning);
