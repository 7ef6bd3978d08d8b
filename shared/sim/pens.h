/* Pens: loops of a body that have closed on prey, until the tail opens them or they are empty. */
#pragma once

#include "sim/state.h"

/* Opens the pens that tails have passed, and closes those that heads have just come round. */
void pens_update(World *world);

/* NULL if that pen is no more. */
Pen *pens_find(const World *world, PenClaim claim);

/* Takes prey that is gone out of its pens. */
void pens_let_go(World *world, const Creature *creature);

/* Lets prey count again for whoever takes this seat next. */
void pens_forget_seat(World *world, Seat seat);

/* Counts the prey in each pen of a world that was loaded. */
void pens_restore(World *world);
