/* The first step of a frame: SDL's events. */
#pragma once

#include "client/app/app.h"

/* Reads up to the first press or change of screen. The rest stays queued for the next frame. */
void events_read(App *app);
