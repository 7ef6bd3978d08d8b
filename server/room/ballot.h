/* The vote on the next round's mode, while the results are up. */
#pragma once

#include "server/room/state.h"

/* Call when a round ends, and when the next begins. */
void ballot_open(Room *room);
void ballot_close(Room *room);

void ballot_take_vote(Member *member, uint32_t mode);

/* Call on every tick. */
void ballot_update(Room *room);
