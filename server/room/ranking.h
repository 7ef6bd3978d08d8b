/* Who is ahead: during a round, and at its end. */
#pragma once

#include "server/room/state.h"

/* The room's ranking, and each member's rank, made again if they are no longer fresh. */
const RoomRanking *ranking_current(Room *room);

/* Fills in the room's results. */
void ranking_make_results(Room *room);
