/* Where those without a snake look: at their own death, then at somebody who is still playing. */
#pragma once

#include "server/room/state.h"

/* Holds still, for a moment, every camera that was on this seat's snake. */
void camera_linger(Room *room, Seat seat);

/* Moves on to the next or the previous living snake. */
void camera_step(Member *member, int32_t direction);

/* Brings the member's camera up to date. Returns whom it follows, or 0. */
PlayerId camera_update(Member *member, const ViewSelf *self);
