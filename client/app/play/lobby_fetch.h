/* Fetches a server's rooms and leaderboards without joining, and then hangs up. */
#pragma once

#include "client/link/uplink.h"
#include "proto/io/address.h"

/* A later server's quick play may use an edition beyond those known here. */
enum { LOBBY_ROOMS_MAX = 200, LOBBY_BOARDS_MAX = (EDITION_NEWEST + 1) * MODE_COUNT };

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
    uint32_t edition; /* 0 from a server that has only one */
} LobbyBoard;

/* All zero is one that has not begun. */
typedef struct LobbyFetch {
    Uplink *link; /* NULL once it is over */
    ClosingLinks *closing;
    bool asked, has_rooms;
    uint32_t boards_fetched;
    Error failure; /* empty unless the server could not be asked at all */

    LobbyRoom rooms[LOBBY_ROOMS_MAX];
    uint32_t room_count;

    /* One for each mode in quick play's edition, and then in each other one, newest first. */
    LobbyBoard boards[LOBBY_BOARDS_MAX];
} LobbyFetch;

/* What an earlier fetch found stays until it is replaced. */
void lobby_fetch_start(LobbyFetch *fetch, const Invite *invite, ClientDef player,
                       ClosingLinks *closing);
void lobby_fetch_update(LobbyFetch *fetch, Microseconds elapsed);
void lobby_fetch_stop(LobbyFetch *fetch);
