/* Finds a player a seat, and promises it. It has no I/O, and is told the time. */
#pragma once

#include "server/hub/party_codes.h"
#include "server/hub/promises.h"

/* It must stay where it is, since its parts point at each other. */
typedef struct Matchmaker {
    Directory directory;
    Promises promises;
    PartyCodes codes;
    uint32_t per_address;    /* promises; 0 lifts the limits by address */
    Microseconds settled_at; /* until then, members may have parties that it has not heard of */
} Matchmaker;

void matchmaker_init(Matchmaker *matchmaker);
void matchmaker_free(Matchmaker *matchmaker);

/* Lets promises and codes lapse. */
void matchmaker_expire(Matchmaker *matchmaker, Microseconds now);

typedef struct SeatWish {
    bool has_mode;
    uint32_t mode;
    char region[REGION_SIZE];
    char party[PARTY_CODE_SIZE];
    bool opens_party;            /* a new one, or else that of the code if it has gone */
    bool browser;                /* which can reach only a server that has a web port */
    char from[INVITE_TEXT_SIZE]; /* the server that has just turned the player away, or empty */
} SeatWish;

/* Reads the body of POST /v1/play. */
bool seat_wish_read(const char *body, SeatWish *wish, Error *error);

typedef enum SeatVerdict {
    VERDICT_SEATED,
    VERDICT_NO_SERVER,
    VERDICT_FULL,
    VERDICT_PARTY_FULL,
    VERDICT_PARTY_MOVING,
    VERDICT_PARTY_OUT_OF_REACH,
    VERDICT_ADDRESS_LIMIT,
    VERDICT_WRONG_CODE,
    VERDICT_TOO_MANY_CODES,
    VERDICT_COUNT
} SeatVerdict;

typedef struct Placement {
    const ServerEntry *server;
    Ticket ticket;
    char party[PARTY_CODE_SIZE];
    bool opens_party;
} Placement;

SeatVerdict matchmaker_place(Matchmaker *matchmaker, const SeatWish *wish, PeerAddress player,
                             Microseconds now, Placement *placement);
