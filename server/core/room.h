/* A room's life: it opens for its first person, plays round after round, and closes when empty. */
#pragma once

#include "server/core/state.h"

#define DRAINED_TEXT "The server is closing. Thank you for playing."

/* A named room's settings, ignoring letter case, or NULL. */
const RoomSettings *room_settings(const Server *server, const char *name);

/* An open room, or NULL. */
Room *room_find(const Server *server, const char *name);

/* With no settings it is a quick-play room. It takes over `world` if given one, else makes one. */
Room *room_open(Server *server, const RoomSettings *settings, World *world);

/* Starts the round's replay, if the server records. */
void room_begin_recording(Room *room, uint64_t seed);

void room_tick(Room *room);
void room_end_round(Room *room);
void room_dismiss_all(Room *room, Rs__Farewell__Reason reason, const char *text);

/* Frees the rooms that have no people left. */
void room_close_empty(Server *server);

/* The world's, except that a round may have been called off early. */
ViewRound room_round(const Room *room);
