/* Skips collision checks that cannot find anything. Most prey is far from every head and body, and
 * most heads from every rival, so they need not look round on every tick.
 * This only saves work: it is not saved, and a world that forgets it plays exactly the same.
 *
 * A creature's `room` is how far it can go before it may touch anything, and its `safe_ticks` how
 * long no head can come near. A snake's `lonely_ticks` are how long it can touch no rival, and its
 * `loopless_points` how many it lays before a loop can close. Where measuring found nothing to
 * skip, `cramped_ticks` and `crowded_ticks` put off the next try. */
#pragma once

#include "sim/state.h"

/* A head within this distance may lay its body where a creature believes that it has room. */
Fixed culling_laying_reach(const World *world);

/* Works out for how many ticks no head can startle a calm creature, or come within `reach`. */
void culling_foresee_heads(World *world, Creature *creature, Fixed reach);

/* creature_try_move for a creature that has no head within laying reach. */
Vec culling_look_and_move(World *world, Creature *creature, Vec move);

/* Takes the move out of the room that the creature knows it has. False if that is too little. */
static inline bool culling_spend_room(Creature *creature, Vec move) {
    Fixed length = vec_taxicab_length(move);
    bool fits = length < creature->room;
    creature->room = fits ? creature->room - length : 0;
    return fits;
}

static inline Vec culling_try_move(World *world, Creature *creature, Vec move) {
    return culling_spend_room(creature, move) ? move : culling_look_and_move(world, creature, move);
}

/* The same with the nearest head, which is this far off, within laying reach. */
Vec culling_try_move_near_head(World *world, Creature *creature, Vec move, Vec head);

/* False if no rival's body can be touching this head. Ask once on each tick. */
bool culling_rival_may_be_near(World *world, Seat seat);

/* Something has appeared within `radius` of the centre that nobody could foresee. */
void culling_disturb(World *world, Vec centre, Fixed radius);
