/* The things that stay where they appear. Removing one renumbers those after it. */
#pragma once

#include "sim/state.h"

enum { HEADSTONE_RADIUS = FIXED(14) };

/* NULL if the world is full of props. `ticks` runs until its warning ends, or else it melts. */
ViewProp *props_add(World *world, PropKind kind, Vec position, Fixed radius, uint32_t ticks);

/* Past the world's share of headstones, the oldest makes room. */
void props_add_headstone(World *world, Vec position, PlayerId player, DeathCause cause);

/* Announces a solid where it seals nothing off and is in no head's way. False if none is found. */
bool props_announce(World *world, PropKind kind, Fixed radius);

void props_remove(World *world, uint32_t index);

/* Files every prop afresh. */
void props_restore(World *world);

void props_age(World *world);

/* Whether a capsule, relative to `origin`, meets a prop that is solid or announced. */
bool props_solid_meets(const World *world, Vec origin, const Capsule *capsule);

/* In square units. */
int64_t props_area(Fixed radius);
