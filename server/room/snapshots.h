/* Sends each connected member their snapshots and overviews. */
#pragma once

#include "server/room/state.h"

/* The turn for somebody who is about to be connected: the room's own, or else `offered`. */
uint32_t snapshots_choose_turn(const Room *room, uint32_t offered);

/* Whether everybody's turn is on the tick after this one. */
bool snapshots_wait_for_next(const Room *room, Tick tick);

/* To those whose turn it is on this tick. */
void snapshots_send_due(Room *room);
