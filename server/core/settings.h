/* What an operator decides about a server, as plain values. */
#pragma once

#include "proto/wire.h"
#include "sim/rules.h"

enum { NAMED_ROOMS_MAX = 64, SERVER_PLAYERS_MAX = 4000 };

typedef struct RoomSettings {
    char name[ROOM_NAME_SIZE];
    char password[PASSWORD_SIZE]; /* if empty, the server's applies */
    Rules rules;
} RoomSettings;

typedef struct ServerSettings {
    char name[SERVER_NAME_SIZE];
    char password[PASSWORD_SIZE];
    uint32_t max_players;     /* people, spectators included */
    uint32_t max_per_address; /* 0 lifts every per-address limit */
    uint32_t idle_seconds;    /* a player who does not steer this long spectates; 0 for never */
    uint32_t results_seconds; /* between rounds */
    uint32_t drain_seconds;   /* the longest that a drain waits for rounds to end */
    bool chat;
    bool record;
    Rules rules; /* of quick-play rooms */
    RoomSettings rooms[NAMED_ROOMS_MAX];
    uint32_t room_count;
} ServerSettings;

void server_settings_default(ServerSettings *settings);
