/* One room: its members, their seats, and round after round. It takes its members' messages and
   gives back messages for them, and knows nothing of how those travel, or of any other room. */
#pragma once

#include "proto/control/control.h"
#include "proto/replay/replay.h"
#include "proto/snapshot/input.h"
#include "proto/snapshot/snapshot.h"
#include "scenario/scripted_match.h"
#include "server/room/results.h"
#include "server/room/terms.h"
#include "sim/world.h"

typedef struct Room Room;

/* A person or a bot. The room adds and removes its bots, and its owner the people. */
typedef struct Member Member;

/* Each step of overload takes one group of people from all of their snapshots to half. Once all
   are there, each further step takes one group on to a third. */
enum { OVERLOAD_GROUPS = 8, OVERLOAD_MAX = 2 * OVERLOAD_GROUPS };

/* What a room does about costing more than it is allowed. */
typedef enum Strain { STRAIN_FEWER_BOTS, STRAIN_SLOWED, STRAIN_COUNT } Strain;

/* The owner may change these at any time. */
typedef struct RoomPolicy {
    uint32_t idle_seconds;    /* a player who does not steer this long spectates; 0 for never */
    uint32_t results_seconds; /* between rounds */
    uint32_t overload;        /* up to OVERLOAD_MAX */
    bool last_round;          /* the results promise no other */
} RoomPolicy;

typedef struct RoomCounters {
    uint64_t rounds[MODE_COUNT];
    uint64_t snapshots, snapshots_shed, inputs_late, requests_over_limit, ticks_rested;
} RoomCounters;

/* No hook may change the room. `to` is what room_connect was given. */
typedef struct RoomHooks {
    void *context;
    PlayerId (*new_bot_id)(void *context);
    void (*send)(void *context, void *to, const Rs__ServerMessage *message);
    void (*send_snapshot)(void *context, void *to, const SnapshotEncoder *encoder,
                          const uint8_t *bytes, size_t size);

    /* These may be NULL. */
    void (*said)(void *context, void *to, const char *line);
    void (*round_started)(void *context, const char *room, const Rules *rules);
    void (*round_ended)(void *context, const RoundResult *result);
    bool (*open_replay)(void *context, const char *room, ReplaySink *sink);
    void (*stepped)(void *context, const char *room, Tick tick, World *world, Events events);

    /* Processor time used so far. Without it a room has no budget, and its seed decides all. */
    Microseconds (*work_clock)(void *context);
    void (*strained)(void *context, const Room *room, Strain strain); /* at most twice a minute */
} RoomHooks;

typedef struct RoomDef {
    const char *name;
    uint64_t seed; /* decides every round and every bot */
    Tick tick;     /* the one before the first room_tick */
    RoomHooks hooks;

    /* Both outlive the room, and several rooms may share them. */
    const RoomPolicy *policy;
    RoomCounters *counters;

    RoomTerms terms;
    const char *code, *link; /* a party's, for its lobby to show; may be NULL */
    const SeriesPlan *plan;  /* for a leader to begin from; if NULL, the rules give one */
} RoomDef;

/* Starts the first round, or the wait for it. NULL if there is not the memory for it. */
Room *room_create(const RoomDef *def, const Rules *rules);

/* `start`, `rotation` and `record` apply from the next round, and the others at once. */
void room_set_terms(Room *room, const RoomTerms *terms);

/* Reports what people scored in an unfinished round, and finishes its replay. */
void room_destroy(Room *room);

/* Call for every tick. Steps the round and sends what is due, though a tick on which nothing is due
   may be left for the next call. A room with no people in it stands still. */
void room_tick(Room *room, Tick tick, Microseconds now);

/* The processor time that its ticks have taken of late, and that they may take: see budget.h. */
Microseconds room_cost(const Room *room);
void room_allow(Room *room, Microseconds allowance);

/* True once the results have been up for long enough, or a countdown has run out. The owner then
   starts a round, by what the room's people have chosen. */
bool room_awaits_round(const Room *room, Tick tick);

typedef struct RoomChoices {
    const SeriesPlan *plan; /* NULL unless the room has a leader */
    bool has_mode;          /* from the leader or the rotation */
    bool voted;             /* somebody has asked for that mode */
    Mode mode;
} RoomChoices;

RoomChoices room_choices(const Room *room);

/* A room that has to wait first plays a warm-up, and asks again when the wait is over. False, with
   the room unchanged, if there is not the memory for it. */
bool room_start_round(Room *room, const Rules *rules);
void room_end_round(Room *room);

/* Whether it waits in a lobby that was made for other rules than these. */
bool room_warm_up_is_stale(const Room *room, const Rules *planned);

/* Begins the countdown whoever is ready. False if the room is not waiting. */
bool room_force_start(Room *room);

/* Drops the round under way with no result, and plays it again. False if there is none. */
bool room_restart(Room *room);

/* From now on nobody is told who leaves, since everybody is about to. */
void room_begin_closing(Room *room);

typedef struct MemberDef {
    PlayerId id;      /* unique among all that the owner hands out, and not 0 */
    const char *name; /* a wish, like the skin: nobody else in the room gets the same */
    uint32_t skin;    /* plus one, or 0 for any */
    bool spectate;
    void *owner;    /* comes back in its MemberStatus */
    uint32_t level; /* as their last results had it, or 0 */

    /* Equal for people who share an address, and so a few votes; 0 for somebody who shares none. */
    uint64_t household;

    bool is_guest_bot;
} MemberDef;

/* Tells the others. The person hears nothing until room_connect. */
Member *room_join(Room *room, const MemberDef *def, Microseconds now);

/* Frees the member, and tells the others. */
void room_leave(Member *member);

/* Whether somebody of this identity has left the round under way, and would go on in it. */
bool room_remembers(const Room *room, const Identity *identity);

/* Takes somebody out of the results of the round under way, if they have left it. */
void room_forget(Room *room, bool (*is_meant)(const Identity *identity, const void *context),
                 const void *context);

/* Whether a newcomer of this identity would have to watch until the next round. */
bool room_is_closed_to(const Room *room, const Identity *identity);

/* The person whose choices count, or NULL. */
const Member *room_leader(const Room *room);

/* The room remembers whom its leader has removed, for its owner to keep them out. */
void room_bar(Room *room, const Identity *identity);
bool room_bars(const Room *room, const Identity *identity);

/* Takes a person to another room's round, on the same connection. Frees the member that was. */
Member *room_move(Member *member, Room *to, uint32_t turn, Microseconds now);

typedef struct RecipientDef {
    void *to;
    Identity identity; /* for the results */
    bool sees_lobby;   /* if not, they count as ready, and are told of the lobby in chat */

    /* Spreads snapshots over the ticks. A modest room ignores it, and serves all on one tick. */
    uint32_t turn;
} RecipientDef;

/* Tells a person all that they need to play, beginning with their role and the round. */
void room_connect(Member *member, const RecipientDef *def, Microseconds now);

/* The person keeps their seat, and their snake is steered clear of danger. */
void room_disconnect(Member *member);

/* These two are for a connected member. A request that is not for a room is ignored. */
void room_take_input(Member *member, const InputPacket *input, Microseconds now);
void room_take_request(Member *member, const Rs__ClientMessage *request, Microseconds now);

/* Whether their own allowance has room for one more. */
bool room_lets_emote(const Member *member, Microseconds now);

/* A line from the operator: for everybody, and for one member if they are connected. */
void room_say(Room *room, const char *line);
void room_tell(Member *member, const char *line);

typedef struct RoomSummary {
    const char *name;
    const Rules *rules; /* while it waits, those of the round to come */
    const RoomTerms *terms;
    bool waiting;
    uint32_t people, people_wanting_seats, seats, bots;
    uint32_t bots_withheld; /* by its budget */
    uint32_t round_number;
    ViewRound round;
} RoomSummary;

typedef struct MemberStatus {
    const PlayerInfo *info;
    void *owner; /* NULL for a bot */
    bool spectating;
    bool idled_out;
    Microseconds joined_at;
    Standing standing;
    Pose head;    /* while alive */
    Angle target; /* likewise */
} MemberStatus;

const char *room_name(const Room *room);
RoomSummary room_summary(const Room *room);
MemberStatus room_member_status(const Member *member);

/* People and bots, the longest here first. NULL past the last. */
Member *room_member_at(const Room *room, uint32_t index);

/* Every interval between snapshots, also under overload, divides this many ticks. */
enum { SNAPSHOT_TURNS = 6 * TICKS_PER_SNAPSHOT };

/* Adds to each count the people whose snapshots go out on that turn. */
void room_count_turns(const Room *room, uint32_t counts[SNAPSHOT_TURNS]);

/* A run of one person among bots, as bytes for the caller to free(). NULL if none is under way. */
uint8_t *room_save_run(const Room *room, size_t *size);

/* That run's room, which stands still until its person is connected. NULL if it cannot be read. */
Room *room_restore_run(const RoomDef *def, void *owner, const uint8_t *bytes, size_t size,
                       Error *error);

/* A room whose one round is set by a script, which has to outlast it. The person steers the first
   snake, and the script the others. It too stands still until its person is connected. */
Room *room_create_scripted(const RoomDef *def, const MemberDef *person, const MatchScript *script,
                           Error *error);
