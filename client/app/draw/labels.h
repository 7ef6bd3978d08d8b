/* What is written on the field: names, epitaphs, and the hunger ring around the player's head. */
#pragma once

#include "client/app/draw/lens.h"

void labels_draw(const Lens *lens, const Scene *scene);
