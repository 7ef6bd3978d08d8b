/* The lists that a client may ask for, also before it has joined. */
#pragma once

#include "server/core/state.h"

void lists_send_rooms(const Server *server, Session *session);
void lists_send_leaderboard(const Server *server, Session *session, const Rs__AskLeaderboard *ask);
