/* A room that waits before it plays: who is ready, the countdown, and a leader's series. While it
   waits, its round is a warm-up that counts for nothing. */
#pragma once

#include "server/room/state.h"

void lobby_init(Room *room, const RoomDef *def, const Rules *rules);

/* Whether the next round has to be a warm-up, and the rules of one. */
bool lobby_comes_next(const Room *room);
Rules lobby_warm_up_rules(const Room *room, const Rules *planned);

/* Whether the round under way has to give way to another now. */
bool lobby_is_due(const Room *room, Tick tick);

void lobby_note_round_start(Room *room, const Rules *planned, bool is_warm_up);
void lobby_note_results(Room *room);

/* For somebody who has just connected. */
void lobby_greet(Member *member);

/* Call on every tick, and the other whenever the list of people or their roles change. */
void lobby_update(Room *room);
void lobby_note_change(Room *room);

void lobby_take_ready(Member *member, bool ready);

/* These ignore anybody but the leader. The second is true if the round has to end. */
void lobby_take_plan(Member *member, const Rs__Plan *plan);
bool lobby_take_finish(Member *member);
