/* What a room and its members hold. Nothing outside this folder includes this. */
#pragma once

#include "base/limiter.h"
#include "base/memory.h"
#include "bot/bot.h"
#include "server/room/budget.h"
#include "server/room/input_queue.h"
#include "server/room/interest.h"
#include "server/room/recorder.h"
#include "server/room/room.h"
#include "server/room/series.h"
#include "sim/rank.h"

enum {
    NAME_BUCKETS = 256,
    NAMES_PER_BUCKET = 4,
    BARRED_MAX = 16,
    DEPARTED_MAX = 256, /* a headstone of somebody who left longer ago shows no name */

    /* Up to this many seats, everybody hears of every death, arrival and departure. */
    SMALL_ROOM_SEATS = 32,
};

/* What a connected person has been sent. All zero for a bot, and while a place is held. */
typedef struct Recipient {
    void *to;
    SnapshotEncoder *encoder;
    Microseconds heard_at;
    uint32_t turn;
    bool has_acknowledged;
    Tick acknowledged;  /* the encoder is told only when it is next used, and so in the cache */
    uint32_t lag_ticks; /* how old a snapshot is by the time it is acknowledged */
    Tick overview_due;
    bool sees_lobby;
    PlayerId (*names_told)[NAMES_PER_BUCKET]; /* NAME_BUCKETS of them, each newest first */
} Recipient;

/* Where somebody with no snake is looking. */
typedef struct MemberCamera {
    Vec centre;
    Seat watched;
    Tick held_until; /* it lingers on a death */
} MemberCamera;

struct Member {
    Room *room;
    Recipient recipient;
    Seat seat;
    bool wants_seat;
    bool waiting; /* wants one, and has been told that none is free */
    bool idled_out;
    uint32_t waves_missed; /* those that were over when they took their seat */
    bool entered;          /* wanted a seat when the round began */
    bool ready;
    uint32_t vote; /* a mode plus one, or 0 */
    uint64_t household;

    /* A client knows a new round by its number, so somebody from another room counts on. */
    uint32_t round_shift;

    /* What the world was last told during this life. */
    bool has_steered;
    Angle target;
    InputQueue inputs;
    Bot bot;
    uint32_t idle_ticks;

    MemberCamera camera;
    uint32_t rank;
    int32_t level; /* a person's: see bot.h */
    PlayerInfo info;
    uint64_t name_key;
    Identity identity;
    void *owner;
    Microseconds joined_at;
    Limiter chat_limit, seat_limit, emote_limit;
    Standing earlier; /* from seats that they gave up in this round; the world has the score */
};

static inline bool member_is_connected(const Member *member) {
    return member->recipient.encoder != NULL;
}

/* What the overview tells everybody alike. */
typedef struct RoomRanking {
    bool valid;
    Tick made_at;
    uint32_t players[TOP_PLAYERS_MAX], scores[TOP_PLAYERS_MAX];
    uint8_t dots[OVERVIEW_DOTS_MAX * 2];
    uint32_t dot_bytes;
    uint64_t people; /* a bit for each dot */
    uint32_t count;  /* of all who are seated */
} RoomRanking;

typedef struct Leaver {
    PlayerResult result;
    uint32_t wave; /* in which they left */
    bool owes_death;
    bool life_was_due;
} Leaver;

/* News that goes to everybody, and so is held back if more of it may follow at once. */
typedef struct Bulletin {
    bool changed;
    Tick told_at;
} Bulletin;

typedef struct Lobby {
    Rs__Lobby__Phase phase;
    bool in_use;      /* people have been told of it */
    bool forced;      /* the countdown does not depend on who is ready */
    bool interrupted; /* the round under way is to be played again */
    Tick starts_at;
    SeriesPlan plan;
    Rules planned; /* what the warm-up stands in for */
    SeriesTable series;
    char code[PARTY_CODE_SIZE], link[PARTY_LINK_SIZE];
    Identity barred[BARRED_MAX]; /* the latest whom a leader has removed */
    uint32_t barred_count;
    Bulletin bulletin;
} Lobby;

typedef struct Ballot {
    Rotation choices; /* ties go to the earlier */
    Bulletin bulletin;
} Ballot;

struct Room {
    char name[ROOM_NAME_SIZE];
    RoomTerms terms;
    RoomHooks hooks;
    const RoomPolicy *policy;
    RoomCounters *counters;
    Random random;
    Tick tick; /* the last one stepped */
    Microseconds now;
    bool owes_tick; /* the one after `tick` was put off */
    bool closing;
    bool awaits_person; /* a restored run that nobody has taken up yet */

    Member **members;
    uint32_t member_count, member_capacity;
    Member **due; /* those who get a snapshot on this tick */
    uint32_t due_capacity;
    uint32_t people, people_wanting_seats;
    uint32_t recipients[TICKS_PER_SNAPSHOT]; /* the connected, by their snapshots' tick */
    uint16_t skin_uses[SKIN_COUNT];
    PlayerInfo departed[DEPARTED_MAX];
    uint32_t departed_count;
    Limiter chat_limit;
    Budget budget;
    Tick ticks_rested;
    Limiter strain_reports[STRAIN_COUNT];

    Lobby lobby;
    Ballot ballot;

    /* The round. */
    uint32_t round_number;  /* counts warm-ups too */
    uint32_t rounds_begun;  /* does not */
    bool only_for_entrants; /* latecomers watch */
    uint32_t latecomers;    /* who want a seat */
    Rules rules;
    Motion motion;
    World *world;
    ScriptedMatch *script; /* if set, it owns the world, and has all the seats but the person's */
    Interest *interest;
    Recorder *recorder;
    Member **seats;
    uint32_t seat_count;
    bool seating_changed;
    Command *commands; /* for the coming step */
    uint32_t command_count, command_capacity;
    RoomRanking ranking;
    Vec *burrows; /* as they were when the ranking was made */
    uint32_t burrow_count, burrow_capacity;
    uint32_t unattended_ticks; /* for how long only bots have been left in the running */
    bool over;
    Tick next_round_at;
    PlayerResult *results;
    uint32_t result_count;
    Honours honours;
    Leaver *leavers;
    uint32_t leaver_count, leaver_capacity;
};

static inline bool room_warms_up(const Room *room) {
    return room->lobby.phase != RS__LOBBY__PHASE__PLAYING;
}

/* The more people have to be told, the less often they are. */
static inline bool room_take_bulletin(const Room *room, Bulletin *bulletin) {
    if (!bulletin->changed || room->tick - bulletin->told_at < 4 + room->people / 4) {
        return false;
    }
    *bulletin = (Bulletin){.told_at = room->tick};
    return true;
}

/* Queues a command for the room's coming step. */
static inline void room_queue_command(Room *room, Command command) {
    room->commands = memory_reserve(room->commands, &room->command_capacity,
                                    room->command_count + 1, sizeof(Command));
    room->commands[room->command_count++] = command;
}

/* The world's, except that a round may have been called off early. */
static inline ViewRound room_round(const Room *room) {
    ViewRound round = world_round(room->world);
    round.phase = room->over ? ROUND_OVER : ROUND_PLAYING;
    return round;
}
