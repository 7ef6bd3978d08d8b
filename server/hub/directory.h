/* The servers that have reported lately. It has no I/O, and is told the time. */
#pragma once

#include "server/host/member/messages.h"

enum {
    MEMBERS_MAX = 10000,
    GUESTS_MAX = 500,
    GUESTS_PER_ADDRESS_MAX = 4,
    FORGOTTEN_AFTER_SECONDS = 12
};

/* What finding a seat reads comes first, since that looks at every server. */
typedef struct ServerEntry {
    bool is_used, is_member;
    uint32_t promised; /* seats, whose tickets it has not reported */
    Microseconds heard_at;
    Heartbeat told;

    char address[SERVER_ADDRESS_SIZE]; /* HOST:PORT, where players find it */
    char invite[INVITE_TEXT_SIZE];
    PeerAddress source; /* of its heartbeats */
    RunId replaced;     /* the run that had this address before */
    char *webrtc;       /* a member's offer as JSON, or NULL */

    /* A guest's game port has to answer. */
    uint16_t game_port;
    uint32_t knock_echo;
    Microseconds answered_at; /* 0 if it never has */
} ServerEntry;

/* Starts as zero. A server keeps its index, but its memory may move when another is added. */
typedef struct Directory {
    ServerEntry *servers;
    uint64_t *keys; /* a hash of each address, side by side for a quick search; 0 if unused */
    uint32_t count, capacity, key_capacity;
    uint64_t version;  /* rises whenever the public list may have changed */
    bool is_for_fleet; /* then those on standby take nobody until the hub has allocated them */
} Directory;

/* Names one run of a server, and finds nothing once that is over. */
typedef struct ServerRef {
    uint32_t index;
    RunId run;
} ServerRef;

void directory_free(Directory *directory);

typedef enum Entry { ENTRY_KNOWN, ENTRY_NEW, ENTRY_REFUSED } Entry;

/* Takes a heartbeat. On a refusal `error` says why, and otherwise `*server` is the sender. */
Entry directory_enter(Directory *directory, const Heartbeat *heartbeat, bool is_member,
                      PeerAddress source, Microseconds now, ServerEntry **server, Error *error);

void directory_remove(Directory *directory, ServerEntry *server);

/* These give NULL if there is none. The first takes HOST:PORT, or an invite. */
ServerEntry *directory_find(const Directory *directory, const char *address);
ServerEntry *directory_find_key(const Directory *directory, uint64_t key);
ServerEntry *directory_get(const Directory *directory, ServerRef ref);

uint64_t directory_key(const Directory *directory, const ServerEntry *server);
ServerRef directory_ref(const Directory *directory, const ServerEntry *server);

/* Whether it is a member that players may be sent to, if it has a place. */
static inline bool server_takes_players(const Directory *directory, const ServerEntry *server,
                                        Microseconds now) {
    return server->is_member && !server->told.draining &&
           !(server->told.on_standby && directory->is_for_fleet) &&
           time_since(now, server->heard_at) < SECONDS(MEMBER_SILENCE_SECONDS);
}

static inline uint32_t server_free_places(const ServerEntry *server) {
    const Vacancies *vacancies = &server->told.vacancies;
    return vacancies->places - min_u32(vacancies->places, vacancies->people + server->promised);
}

/* The clock that its tickets expire by, to within a second or two. */
static inline uint32_t server_clock(const ServerEntry *server, Microseconds now) {
    return server->told.clock + (uint32_t)(time_since(now, server->heard_at) / SECONDS(1));
}

bool server_is_listed(const Directory *directory, const ServerEntry *server, Microseconds now);

/* Of the members that take players. */
typedef struct Census {
    uint32_t members, guests, on_standby;
    uint32_t people, promised;
    uint32_t spare;   /* places with nobody in them; promises must not grow a fleet */
    uint32_t margin;  /* the spare places to keep */
    uint32_t edition; /* that most people play */
} Census;

Census directory_census(const Directory *directory, Microseconds now);

/* Loopback, and the ranges that are not routed on the internet. */
bool address_is_loopback(PeerAddress address);
bool address_is_private(PeerAddress address);
