/* The server core's own types. A Session is one connection; a Member is a person or a bot in a
   Room, and outlives a lost connection for a while. Nothing outside this folder includes this. */
#pragma once

#include "bot/bot.h"
#include "proto/control/control.h"
#include "server/core/input_queue.h"
#include "server/core/interest.h"
#include "server/core/limiter.h"
#include "server/core/recorder.h"
#include "server/core/server.h"

typedef struct Member Member;
typedef struct Room Room;

enum {
    NAME_BUCKETS = 256,
    NAMES_PER_BUCKET = 4,
    DEPARTED_MAX = 256, /* a headstone of somebody who left longer ago shows no name */
    ADDRESS_BUCKETS = 1024,

    /* Up to this many seats, everybody hears of every death, arrival and departure. */
    SMALL_ROOM_SEATS = 32,
};

typedef struct Session {
    Server *server;
    PeerId peer;
    PeerAddress address;
    uint32_t index; /* in the server's list */
    bool sealed;    /* the hellos have been exchanged */
    Microseconds opened_at, heard_at;
    Limiter input_limit, control_limit, list_limit;
    Member *member; /* NULL in the lobby */
    Secure secure;
    PublicKey identity;

    SnapshotEncoder *encoder;
    uint32_t turn; /* spreads the sessions' snapshots over the ticks */
    bool has_acknowledged;
    Tick acknowledged;  /* the encoder is told only when it is next used, and so in the cache */
    uint32_t lag_ticks; /* how old a snapshot is by the time it is acknowledged */
    Tick overview_due;
    PlayerId names_told[NAME_BUCKETS][NAMES_PER_BUCKET]; /* newest first */
} Session;

/* Where somebody with no snake is looking. */
typedef struct Camera {
    Vec centre;
    Seat watched;
    Tick held_until; /* it lingers on a death */
} Camera;

struct Member {
    Room *room;
    Session *session; /* NULL for a bot, and while a lost person's place is held */
    Seat seat;
    bool wants_seat;
    bool waiting; /* wants one, and has been told that none is free */
    bool idled_out;
    uint32_t waves_missed; /* those that were over when they took their seat */

    /* What the world was last told during this life. */
    bool has_steered;
    Angle target;
    InputQueue inputs;
    Bot bot;
    uint32_t idle_ticks;

    Camera camera;
    uint32_t rank;
    PlayerInfo info;
    uint64_t name_key;
    PublicKey identity;
    PeerAddress address;
    uint8_t resume_token[RESUME_TOKEN_SIZE];
    Microseconds joined_at, lost_at;
    Limiter chat_limit, seat_limit;
};

/* What the overview tells everybody alike. */
typedef struct Ranking {
    bool valid;
    Tick made_at;
    uint32_t players[TOP_PLAYERS_MAX], scores[TOP_PLAYERS_MAX];
    uint8_t dots[OVERVIEW_DOTS_MAX * 2];
    uint32_t dot_bytes;
    uint32_t count; /* of all who are seated */
} Ranking;

/* A room exists only while people are in it. */
struct Room {
    Server *server;
    char name[ROOM_NAME_SIZE];
    bool quick_play;
    bool closing;

    Member **members;
    uint32_t member_count, member_capacity;
    Member **due; /* those who get a snapshot on this tick */
    uint32_t due_capacity;
    uint32_t people, people_wanting_seats;
    uint16_t skin_uses[SKIN_COUNT];
    PlayerInfo departed[DEPARTED_MAX];
    uint32_t departed_count;
    Limiter chat_limit;

    /* The round. */
    uint32_t round_number;
    Rules rules;
    Motion motion;
    World *world;
    Interest *interest;
    Recorder *recorder;
    Member **seats;
    uint32_t seat_count;
    bool seating_changed;
    Command *commands; /* for the coming step */
    uint32_t command_count, command_capacity;
    Ranking ranking;
    uint32_t unattended_ticks; /* for how long only bots have been left in the running */
    bool over;
    Tick next_round_at;
    PlayerResult *results;
    uint32_t result_count;
    PlayerResult *leavers;
    uint32_t leaver_count, leaver_capacity;
};

struct Server {
    ServerSettings settings;
    ServerHooks hooks;
    KeyPair identity;
    Random random;
    bool single_round;
    Tick tick; /* the last one stepped */
    Microseconds now;
    ServerCounters counters;

    Session *by_peer[PEERS_MAX];
    Session *sessions[PEERS_MAX];
    uint32_t session_count, next_turn;
    Room **rooms;
    uint32_t room_count, room_capacity;
    uint32_t people;
    PlayerId last_player_id;
    Member *unclaimed; /* the person of a restored run, until somebody joins */

    Limiter guesses[ADDRESS_BUCKETS], joins[ADDRESS_BUCKETS];
    uint32_t overload; /* how many snapshots are skipped for each one sent */
    Tick overload_changed_at;
    bool draining;
    Microseconds drain_deadline;
};
