/* What all creatures share: coming, going, and being blocked. */
#pragma once

#include "sim/state.h"

/* Draws all six. The speed is that of the tier. */
Traits creature_draw_traits(World *world, CreatureKind kind, Fixed tier);

/* It belongs to nobody, and begins a pause. NULL if the world is full of creatures. */
Creature *creature_add(World *world, CreatureKind kind, Vec position, const Traits *traits,
                       Fixed tier);

/* Begins a state that lasts this long at normal pace. */
void creature_begin(const World *world, Creature *creature, CreatureState state, Fixed seconds);

Fixed creature_run_speed(const Creature *creature);

/* Lists in `world->blockers` what may block within a distance of the centre, relative to it.
 * The count may pass BLOCKERS_MAX, and then the list is of no use. */
uint32_t creature_gather_blockers(World *world, Vec centre, Fixed distance);

/* The part of a move that bodies and solids let through. It may be a nudge instead. */
Vec creature_try_move(World *world, Creature *creature, Vec move);

/* Has contacts look at a creature that has just tried to make the `wanted` move. */
void creature_list_in_reach(World *world, const Creature *creature, Vec wanted);

/* Lets it count toward no snake's quota. */
void creature_release(World *world, Creature *creature);

/* It stays in the array until creatures_sweep, so that indices hold for a step. */
void creature_remove(World *world, Creature *creature);
void creatures_sweep(World *world);

/* Moves every creature out of a circle that has turned solid. */
void creatures_evict(World *world, Vec centre, Fixed radius);
