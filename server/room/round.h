/* The life of a round, for the rest of this folder. room.h has what a room's owner calls. */
#pragma once

#include "server/room/state.h"

/* Whether there is memory left for all that a round takes beside its world. */
bool round_has_memory(const World *world);

/* Makes that world the room's, with every seat empty. */
void round_adopt_world(Room *room, World *world);

/* Starts the replay, if the owner wants one. */
void round_begin_recording(Room *room, uint64_t seed);

/* Applies the queued commands, tells of what happened, and ends the round if it is over. */
void round_step(Room *room);

/* Tells the owner of the results, or, of an unfinished round, what its leavers scored. */
void round_report(const Room *room);
void round_clear(Room *room);
