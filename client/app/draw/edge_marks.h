/* A phone shows only part of the view. These marks, at the edge of the screen, point to what is
   near in the rest of it, and never to anything that a desktop would not show. Burrows are marked
   on every screen. */
#pragma once

#include "client/app/draw/lens.h"

void edge_marks_draw(const Lens *lens, const Scene *scene);
