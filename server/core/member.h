/* The people and bots of a room: their names, skins, roles and departures. */
#pragma once

#include "server/core/state.h"

/* `wish` gives the name, the skin plus one or 0, and the id or 0 for a new one. The member gets a
   name and a skin that nobody else in the room has, and no seat yet. */
Member *member_add(Room *room, PlayerInfo wish);

/* Gives a person this connection, and tells them all that they need to play. */
void member_attach(Member *member, Session *session, bool resumed);

void member_want_seat(Member *member, bool wants);

/* Frees the member, and closes its connection without a word. `why` is for the log. */
void member_remove(Member *member, const char *why);

/* The same, after telling them. */
void member_dismiss(Member *member, Rs__Farewell__Reason reason, const char *text);

/* Empty unless the world has seated this very member. */
Standing member_standing(const Member *member);
ViewSelf member_self(const Member *member);

/* Visits every room's people until `matches` says yes. */
Member *member_find(const Server *server,
                    bool (*matches)(const Member *member, const void *context),
                    const void *context);
