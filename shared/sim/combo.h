/* Green jelly and the team's score multiplier, `world->round.combo`. */
#pragma once

#include "sim/codec.h"

typedef struct Combo {
    uint32_t run;   /* quick catches since the last jelly appeared */
    uint32_t ticks; /* until the run and the multiplier lapse */
} Combo;

void combo_count_catch(World *world, Combo *combo, Seat seat);

/* Lets heads eat jelly, and the multiplier lapse. */
void combo_advance(World *world, Combo *combo);

void combo_code(Codec *codec, World *world, Combo *combo);
