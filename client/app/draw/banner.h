/* Large words over the field: the latest of a wave's start, the finale's, and a kill. */
#pragma once

#include "client/app/draw/hud_parts.h"

bool banner_is_showing(const Scene *scene);
void banner_draw(const HudFrame *frame);
