/* Holds what one player saw against what the server did. */
#pragma once

#include "client/core/client.h"
#include "sim/world.h"
#include "tools/netsim/tally.h"

typedef struct Witness Witness;

Witness *witness_create(Tally *tally);
void witness_destroy(Witness *witness);

/* Later bites and crashes are not counted, but can still confirm earlier ones. Views are checked
   to the end. */
void witness_stop_counting(Witness *witness, Tick last_tick);

/* The server's side. The seat is the player's in that world, which must last the tick. */
void witness_step(Witness *witness, Tick tick, World *world, Seat seat, Events events);
void witness_encoded(Witness *witness, const Snapshot *snapshot);

/* The player's side. */
void witness_decoded(Witness *witness, const Snapshot *snapshot);
void witness_correction(Witness *witness, float units);
void witness_frame(Witness *witness, const Scene *scene);

/* Settles the bites and crashes. Call it once, at the end. */
void witness_finish(Witness *witness);
