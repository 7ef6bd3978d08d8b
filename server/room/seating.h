/* Who sits where. People come first; bots fill up, and give way. */
#pragma once

#include "server/room/state.h"

/* Queues a command for the room's coming step. */
void seating_command(Room *room, Command command);

/* Somebody who no longer wants their seat gives it up at once. */
void seating_want_seat(Member *member, bool wants);

/* Seats those who wait, and adds or removes bots to match the `bots` rule. */
void seating_update(Room *room);
