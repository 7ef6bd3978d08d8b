/* What a round remembers of the people who gave up their seat, by their identity. Their score
   still counts, and is theirs again if they come back; and leaving with a snake is a death. */
#pragma once

#include "server/room/state.h"

/* Call before a member gives up their seat in a round that goes on. */
void leavers_keep(const Member *member);

/* Call after queueing a member's COMMAND_JOIN. Somebody who left goes on where they stopped. */
void leavers_take_back(Member *member);

/* Those who scored, for the caller to free(). */
PlayerResult *leavers_results(const Room *room, uint32_t *count);
