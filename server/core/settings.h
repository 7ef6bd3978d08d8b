/* What an operator decides about a server, as plain values. */
#pragma once

#include "proto/wire.h"
#include "server/room/terms.h"
#include "sim/rules.h"

enum { NAMED_ROOMS_MAX = 64, SERVER_PLAYERS_MAX = 4000 };

typedef struct RoomSettings {
    char name[ROOM_NAME_SIZE];
    char password[PASSWORD_SIZE]; /* if empty, the server's applies */
    RoomTerms terms;
    Rules rules;
    RuleChanges changes; /* that gave those rules, and hold in every mode */
} RoomSettings;

typedef struct ServerSettings {
    char name[SERVER_NAME_SIZE];
    char password[PASSWORD_SIZE];
    uint32_t max_players;     /* people, spectators included */
    uint32_t max_per_address; /* 0 lifts every per-address limit */
    uint32_t idle_seconds;    /* a player who does not steer this long spectates; 0 for never */
    uint32_t results_seconds; /* between rounds */
    uint32_t drain_seconds;   /* the longest that a drain waits for rounds to end */
    uint32_t reserved_seats;  /* the last of max_players, which only somebody with a role gets */
    uint32_t max_parties;
    bool whitelist; /* only somebody with a role may join */
    char motd[CHAT_SIZE];

    /* Of quick-play rooms. Parties begin from these too. */
    RoomTerms terms;
    Rules rules;
    RuleChanges changes;

    RoomSettings rooms[NAMED_ROOMS_MAX];
    uint32_t room_count;
} ServerSettings;

RoomTerms room_terms_default(void);
void server_settings_default(ServerSettings *settings);
