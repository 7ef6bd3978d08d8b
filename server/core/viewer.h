/* Sends each connected member their snapshots and overviews. */
#pragma once

#include "server/core/state.h"

/* For a session that is about to enter the room: which ticks its snapshots go out on. */
uint32_t viewer_choose_turn(const Room *room);

/* To those whose turn it is on this tick. */
void viewer_send_due(Room *room);
