/* The core's own types, which join sessions to rooms. Nothing outside this folder includes this. */
#pragma once

#include "base/random.h"
#include "server/core/server.h"
#include "server/room/room.h"
#include "server/session/session.h"

enum { ADDRESS_BUCKETS = 1024, SENTENCE_SIZE = CHAT_SIZE + 64 };

typedef struct Person Person;

/* One connection, and whom it speaks for. */
typedef struct Caller {
    Session session;
    Person *person; /* NULL until it has joined */
    Member *member; /* that person's, kept here for the sake of every input */
    PeerAddress address;
    bool has_ticket;       /* that was good */
    bool wants_named_room; /* which no other server could stand in for */
    uint32_t index;        /* in the server's list */
} Caller;

/* Somebody in a room. They outlive a lost connection for a while. */
struct Person {
    Room *room;
    Member *member;
    Caller *caller; /* NULL while their place is held */
    Identity identity;
    PeerAddress address;
    uint8_t resume_token[RESUME_TOKEN_SIZE];
    Microseconds lost_at;
};

/* It outlives its room for a while, so that its code still works for somebody who comes back. */
typedef struct Party {
    char code[PARTY_CODE_SIZE];
    uint64_t opener; /* what the limits on their address go by */
    Room *room;      /* NULL while nobody is in it */
    Microseconds emptied_at;
    bool has_plan;
    SeriesPlan plan; /* for its next room */
} Party;

/* A room exists only while people are in it. */
typedef struct OpenRoom {
    Room *room;
    bool quick_play;
    Party *party; /* NULL unless it is one's */
} OpenRoom;

/* An identity that gave a wrong password or code of late. Another may take its place in the table.
 */
typedef struct Guesser {
    Identity identity;
    Limiter guesses;
} Guesser;

struct Server {
    ServerSettings settings;
    ServerHooks hooks;
    bool single_round;
    Tick tick; /* the last one stepped */
    Microseconds now;
    ServerCounters counters; /* those that neither sessions nor rooms keep */

    SessionHome sessions;
    Caller *by_peer[PEERS_MAX];
    Caller *callers[PEERS_MAX];
    uint32_t caller_count;

    Person **people; /* the longest here first */
    uint32_t person_count, person_capacity;
    PlayerId last_player_id;
    Person *unclaimed; /* the person of a restored run, until somebody joins */

    OpenRoom *rooms;
    uint32_t room_count, room_capacity;
    uint64_t next_room_seed;
    RoomPolicy policy;
    RoomCounters room_counters;
    Party **parties;
    uint32_t party_count, party_capacity;

    Limiter guesses[ADDRESS_BUCKETS], joins[ADDRESS_BUCKETS], emotes[ADDRESS_BUCKETS];
    Guesser guessers[ADDRESS_BUCKETS];

    uint32_t load_percent;               /* as last reported */
    uint32_t high_reviews, calm_reviews; /* in a row */
    Microseconds load_reviewed_at;

    bool draining;
    Microseconds drain_deadline;
};

static inline void server_notify(const Server *server, Notice notice) {
    if (server->hooks.notice != NULL) {
        server->hooks.notice(server->hooks.context, &notice);
    }
}

/* About a room, or about the whole server if that is empty. */
static inline void server_notify_of_room(const Server *server, NoticeType type, const char *room,
                                         const char *text) {
    server_notify(server, (Notice){.type = type, .room = room, .name = "", .text = text});
}

/* For people with no role. */
static inline uint32_t server_unreserved_places(const Server *server) {
    const ServerSettings *settings = &server->settings;
    return settings->max_players - min_u32(settings->reserved_seats, settings->max_players);
}

/* Limits by address share a fixed table, so that no number of addresses can make it grow. */
static inline uint32_t address_bucket(PeerAddress address) {
    return (uint32_t)(random_mix(peer_address_limit_key(address)) % ADDRESS_BUCKETS);
}

static inline Rights server_rights(const Server *server, const Identity *identity,
                                   PeerAddress address) {
    const ServerHooks *hooks = &server->hooks;
    return hooks->find_rights != NULL ? hooks->find_rights(hooks->context, identity, address)
                                      : (Rights){0};
}
