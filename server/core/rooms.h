/* The server's open rooms: each opens for its first person, and closes when it is empty. */
#pragma once

#include "server/core/state.h"

#define DRAINED_TEXT "The server is closing. Thank you for playing."

/* A named room's settings, ignoring letter case, or NULL. */
const RoomSettings *rooms_settings(const Server *server, const char *name);

/* Empty if the room is open to all. */
const char *rooms_password(const Server *server, const char *name);

/* NULL if no such room is open. It lasts until one opens or closes. */
const OpenRoom *rooms_find(const Server *server, const char *name);

/* With no settings it is a quick-play room. NULL if there is not the memory for it. */
Room *rooms_open(Server *server, const RoomSettings *settings);
Room *rooms_open_party(Server *server, Party *party);

/* How many more people could play there. */
uint32_t rooms_free_seats(const Room *room);

/* Call after a change of the settings, or when a drain begins. */
void rooms_update_policy(Server *server);

/* A lobby may never reach its next round, so it takes new rules, or closes, at once. */
void rooms_update_lobbies(Server *server);

void rooms_tick(Server *server);
void rooms_dismiss_all(Server *server, Room *room, Rs__Farewell__Reason reason, const char *text);
void rooms_close_empty(Server *server);
