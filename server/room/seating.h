/* Who sits where. People come first; bots fill up, and give way. */
#pragma once

#include "server/room/state.h"

/* Somebody who no longer wants their seat gives it up at once. */
void seating_want_seat(Member *member, bool wants);

/* The bots that the `bots` rule asks for, of which the room's budget may allow fewer. */
uint32_t seating_bots_wanted(const Room *room);

/* Seats those who wait, and adds or removes bots. A crowd takes several calls. */
void seating_update(Room *room);

/* For a new round: the bots keep their names, and get the skill that the rules now ask for. */
void seating_renew_bots(Room *room);
