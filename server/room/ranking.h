/* Who is ahead: during a round, and at its end. */
#pragma once

#include "server/room/state.h"

/* The room's ranking, and each member's rank, made again if they are no longer fresh. */
const RoomRanking *ranking_current(Room *room);

/* Fills in the room's results. */
void ranking_make_results(Room *room);

/* Writes the overview's dots for the burrows nearest to a place, and returns their size. */
uint32_t ranking_burrows_near(Room *room, Vec place, uint8_t dots[OVERVIEW_BURROWS_MAX * 2]);
