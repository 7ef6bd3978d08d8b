/* Where a decoder keeps bodies. Successive snapshots of a snake share one counted ring, since its
   points never move. Private to the decoder. */
#pragma once

#include "sim/view.h"

/* Gives a decoded trail a ring that can hold all of it. On entry its ring is the baseline's, or
   NULL for a newcomer; the points that it had there are kept. */
void trail_store_hold(Trail *trail);

/* Sets one point of a held trail. */
void trail_store_put(const Trail *trail, uint32_t number, Vec point);

void trail_store_release(const Trail *trail);
