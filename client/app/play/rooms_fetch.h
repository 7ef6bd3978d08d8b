/* Fetches a server's rooms and leaderboards without joining, and then hangs up. */
#pragma once

#include "client/link/uplink.h"
#include "proto/io/address.h"

/* A later server's quick play may use an edition beyond those known here. */
enum { FETCHED_ROOMS_MAX = 200, FETCHED_BOARDS_MAX = (EDITION_NEWEST + 1) * MODE_COUNT };

typedef struct FetchedRoom {
    char name[ROOM_NAME_SIZE];
    uint32_t mode, difficulty, players, seats;
    bool has_password;
} FetchedRoom;

typedef struct FetchedRecord {
    char name[NAME_SIZE];
    uint32_t best_score, best_wave, rounds, wins;
    bool is_you;
} FetchedRecord;

typedef struct FetchedBoard {
    FetchedRecord records[LEADERBOARD_MAX];
    uint32_t count;
    uint32_t edition; /* 0 from a server that has only one */
} FetchedBoard;

/* All zero is one that has not begun. */
typedef struct RoomsFetch {
    Uplink *link; /* NULL once it is over */
    ClosingLinks *closing;
    bool asked, has_rooms;
    uint32_t boards_fetched;
    Error failure; /* empty unless the server could not be asked at all */

    FetchedRoom rooms[FETCHED_ROOMS_MAX];
    uint32_t room_count;

    /* One for each mode in quick play's edition, and then in each other one, newest first. */
    FetchedBoard boards[FETCHED_BOARDS_MAX];
} RoomsFetch;

/* What an earlier fetch found stays until it is replaced. */
void rooms_fetch_start(RoomsFetch *fetch, const Invite *invite, ClientDef player,
                       ClosingLinks *closing);
void rooms_fetch_update(RoomsFetch *fetch, Microseconds elapsed);
void rooms_fetch_stop(RoomsFetch *fetch);
