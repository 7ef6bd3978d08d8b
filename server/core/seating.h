/* Who sits where. People come first; bots fill up, and give way. */
#pragma once

#include "server/core/state.h"

/* Queues a command for the room's coming step. */
void seating_command(Room *room, Command command);

void seating_vacate(Member *member);

/* Seats those who wait, and adds or removes bots to match the `bots` rule. */
void seating_update(Room *room);
