/* Nests: a burrow is announced between several snakes, and then a litter of mice comes out. */
#pragma once

#include "sim/state.h"

enum { BURROW_RADIUS = FIXED(34) };

/* The most burrows that appear by themselves at one time. */
uint32_t nests_capacity(const World *world);

/* Draws the wait for the next. */
void nests_schedule(World *world);

/* NULL if the world is full of props. */
ViewProp *nests_add_burrow(World *world, Vec position, Fixed radius);

/* Lets out the litters that are due, and announces a burrow if one is. */
void nests_update(World *world);
