/* Geometry in doubles, as a second opinion on the simulation's own, and random things to try. */
#pragma once

#include "base/random.h"
#include "sim/view.h"

double units(Fixed value);

/* The shortest distance between two places. */
double gap_between(const Arena *arena, Vec a, Vec b);

Angle any_angle(Random *random);

/* At least `margin` from the arena's edges. */
Vec any_place(Random *random, const Arena *arena, Fixed margin);

/* Any mode and difficulty, with snakes from slow to as fast as the rules allow. */
Rules any_rules(Random *random);
