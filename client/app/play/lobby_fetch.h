/* Fetches a server's rooms and leaderboards without joining, and then hangs up. */
#pragma once

#include "client/link/uplink.h"
#include "proto/io/address.h"

enum { LOBBY_ROOMS_MAX = 200 };

typedef struct LobbyRoom {
    char name[ROOM_NAME_SIZE];
    uint32_t mode, difficulty, players, seats;
    bool has_password;
} LobbyRoom;

typedef struct LobbyRecord {
    char name[NAME_SIZE];
    uint32_t best_score, best_wave, rounds, wins;
    bool is_you;
} LobbyRecord;

typedef struct LobbyBoard {
    LobbyRecord records[LEADERBOARD_MAX];
    uint32_t count;
} LobbyBoard;

/* All zero is one that has not begun. */
typedef struct LobbyFetch {
    Uplink *link; /* NULL once it is over */
    ClosingLinks *closing;
    bool asked, has_rooms;
    uint32_t boards_fetched; /* in the order of the modes */
    Error failure;           /* empty unless the server could not be asked at all */

    LobbyRoom rooms[LOBBY_ROOMS_MAX];
    uint32_t room_count;
    LobbyBoard boards[MODE_COUNT];
} LobbyFetch;

/* What an earlier fetch found stays until it is replaced. */
void lobby_fetch_start(LobbyFetch *fetch, const Invite *invite, ClientDef player,
                       ClosingLinks *closing);
void lobby_fetch_update(LobbyFetch *fetch, Microseconds elapsed);
void lobby_fetch_stop(LobbyFetch *fetch);
