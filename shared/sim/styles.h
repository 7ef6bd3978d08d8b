/* How prey was caught, and what that adds to the meal. */
#pragma once

#include "sim/state.h"

/* Remembers which of the first `count` of `world->blockers` prey lies against after this move. */
void styles_note_blockers(const World *world, Creature *creature, Vec move, uint32_t count);

/* Sets the style of a bite, and changes its meal to suit. */
void styles_judge(const World *world, Bite *bite);
