/* Sends each connected member their snapshots and overviews. */
#pragma once

#include "server/core/state.h"

/* To those whose turn it is on this tick. */
void viewer_send_due(Room *room);
