/* The server without I/O: it takes packets and the time, and gives packets back through hooks. */
#pragma once

#include "proto/control/control.h"
#include "proto/link/peer.h"
#include "proto/replay/replay.h"
#include "proto/secure.h"
#include "proto/snapshot/snapshot.h"
#include "scenario/scripted_match.h"
#include "server/core/settings.h"
#include "server/room/results.h"
#include "sim/world.h"

typedef struct Server Server;

typedef struct PlayerStatus {
    PlayerInfo info; /* ids are unique across the server's rooms */
    const char *room;
    const char *party; /* the code, or empty */
    bool connected;    /* false for a bot, and for a seat that is held for a lost player */
    bool spectating;
    PeerId peer;
    PeerAddress address;
    PublicKey identity;
    uint32_t score;
    uint32_t length;
    uint32_t seconds_here;
    bool alive;
    Pose head;    /* while alive */
    Angle target; /* likewise */
} PlayerStatus;

typedef struct RoomStatus {
    const char *name;
    const Rules *rules;
    const char *party; /* the code, or empty */
    bool quick_play;
    bool waiting; /* in its lobby */
    bool has_password;
    uint32_t players, spectators, bots;
    uint32_t round_number;
    ViewRound round; /* all zero while the room is empty */
} RoomStatus;

typedef enum NoticeType {
    NOTICE_JOINED,
    NOTICE_RESUMED,
    NOTICE_LOST, /* the link ended, and the seat is held for a while */
    NOTICE_LEFT,
    NOTICE_REFUSED,
    NOTICE_MOVED, /* to that room, as quick-play rooms merge */
    NOTICE_CHAT,
    NOTICE_ROUND_STARTED,
    NOTICE_FEWER_BOTS, /* these two are about a room that costs more than its share of the tick */
    NOTICE_ROOM_SLOWED,
    NOTICE_NO_MEMORY, /* for a room's round */
    NOTICE_OVERLOADED,
    NOTICE_RECOVERED,
} NoticeType;

/* Something for the log. Strings are clean UTF-8, never NULL, and last for the call. */
typedef struct Notice {
    NoticeType type;
    const char *room;
    const char *name;
    const char *text; /* the chat line, or the reason */
    PlayerId player;
    PeerAddress address;
    const Identity *identity; /* NULL if it is about nobody, or they have not said who they are */
    Rs__Farewell__Reason refusal; /* for NOTICE_REFUSED */
} Notice;

typedef enum PlayerRole { ROLE_NONE, ROLE_MEMBER, ROLE_MODERATOR, ROLE_COUNT } PlayerRole;

typedef struct Rights {
    PlayerRole role;
    bool muted;
    uint32_t muted_seconds; /* that are left; 0 for ever */
} Rights;

/* What a moderator does to a player. */
typedef struct Sanction {
    Rs__Moderate__Act act;
    uint32_t seconds; /* 0 for ever */
    PlayerId player;
    const char *name, *by_name;
    const Identity *identity, *by_identity;
} Sanction;

typedef struct LeaderboardEntry {
    PublicKey identity;
    char name[NAME_SIZE];
    uint32_t best_score, best_wave, rounds, wins;
} LeaderboardEntry;

/* No hook may block or call back into the server. All but `send` and `close` may be NULL. */
typedef struct ServerHooks {
    void *context;
    void (*send)(void *context, PeerId peer, Channel channel, const uint8_t *packet, size_t size);

    /* End the connection once what was sent has left. The server has already forgotten the peer. */
    void (*close)(void *context, PeerId peer);

    void (*notice)(void *context, const Notice *notice);
    void (*round_ended)(void *context, const RoundResult *result);

    /* The reason for a ban on either, which may be empty, or NULL if there is none. */
    const char *(*find_ban)(void *context, const PublicKey *identity, PeerAddress address);

    Rights (*find_rights)(void *context, const PublicKey *identity, PeerAddress address);

    /* Logs it, and keeps a mute or a ban. The server does the rest, unless this returns false. */
    bool (*sanction)(void *context, const Sanction *sanction);

    /* Writes the link that leads to a party, which may be left empty. */
    void (*party_link)(void *context, const char *code, char link[PARTY_LINK_SIZE]);

    /* Whether a hub's ticket is good, and for that party, or for none if the code is empty. A good
       one is spent. */
    bool (*spend_ticket)(void *context, const char *ticket, const char *party);

    /* Where those who find no place here can ask for one, or an empty text. */
    const char *(*hub_link)(void *context);

    /* A code that no other server of the hub has. False if there is none to hand. */
    bool (*take_party_code)(void *context, char code[PARTY_CODE_SIZE]);

    /* Fills up to LEADERBOARD_MAX entries from memory, best first, and returns how many. */
    uint32_t (*leaderboard)(void *context, uint32_t edition, Mode mode, LeaderboardEntry *entries);

    /* False to leave this round unrecorded. */
    bool (*open_replay)(void *context, const char *room, ReplaySink *sink);

    /* The truth, for tests and measurements. `tick` is the server's, which snapshots carry. */
    void (*stepped)(void *context, const char *room, Tick tick, World *world, Events events);
    void (*encoded)(void *context, PeerId peer, const Snapshot *snapshot);

    /* The processor time that this thread has used. Without it, no room's work is bounded. */
    Microseconds (*work_clock)(void *context);
} ServerHooks;

typedef struct ServerDef {
    const ServerSettings *settings; /* copied */
    ServerHooks hooks;
    KeyPair identity;
    uint64_t seed;
    Tick first_tick;
    bool single_round; /* a solo run: the results stay up, and no round follows */
} ServerDef;

enum { FAREWELL_REASON_COUNT = RS__FAREWELL__REASON__NO_SPECTATORS + 1 };

typedef struct ServerCounters {
    uint64_t ticks, rounds;
    uint64_t joins, resumes, refusals;
    uint64_t snapshots, snapshots_shed;
    uint64_t packets_malformed; /* also forged and replayed ones */
    uint64_t packets_over_limit;
    uint64_t inputs_late;
    uint32_t sessions, players, spectators, bots, rooms; /* now; `players` are people with a seat */
    uint32_t bots_withheld; /* now, from rooms that are over their budget */
    uint64_t room_ticks_rested;
    uint64_t refusals_by_reason[FAREWELL_REASON_COUNT], rounds_by_mode[MODE_COUNT];
    uint32_t players_by_mode[MODE_COUNT], rooms_by_mode[MODE_COUNT]; /* now */
    uint32_t parties;                                                /* now, with people in them */
} ServerCounters;

Server *server_create(const ServerDef *def);

/* Finishes the replays. Call server_shut_down first to tell the players. */
void server_destroy(Server *server);

void server_peer_connected(Server *server, PeerId peer, PeerAddress address, Microseconds now);
void server_peer_received(Server *server, PeerId peer, Channel channel, const uint8_t *packet,
                          size_t size, Microseconds now);

/* The link ended. Harmless for a peer that the server has closed or never knew. */
void server_peer_lost(Server *server, PeerId peer, Microseconds now);

/* Call TICKS_PER_SECOND times a second, with the time at which the tick was due. */
void server_tick(Server *server, Microseconds now);

/* With no connections and no held seats, the host need not tick. To have empty parties expire
   meanwhile, it may give the time alone. */
bool server_is_idle(const Server *server);
void server_pass_time(Server *server, Microseconds now);

/* The share of recent time that the host spent working, which stands until the next report. If it
   stays too high, the server sends fewer snapshots and refuses newcomers, so that the tick holds.
 */
void server_report_load(Server *server, uint32_t percent);

/* Limits and passwords apply at once, and rules from each room's next round. */
void server_reconfigure(Server *server, const ServerSettings *settings);

/* False if no person has that id. */
bool server_kick(Server *server, PlayerId player, const char *reason);

/* Removes everybody for whom the find_ban hook now has a reason. Returns how many. */
uint32_t server_enforce_bans(Server *server);

/* Drops what rounds under way remember of somebody who has left them. */
void server_forget(Server *server, const char *fingerprint);

typedef enum StartOutcome {
    START_DONE,
    START_NO_SUCH_ROOM,
    START_ROOM_EMPTY,
    START_NOT_NOW, /* the first needs a room that waits, and the second one that plays */
} StartOutcome;

StartOutcome server_start_room(Server *server, const char *room);
StartOutcome server_restart_room(Server *server, const char *room);

/* To one room, or to all if `room` is NULL. False if there is no such room. */
bool server_say(Server *server, const char *room, const char *text);

/* Refuses newcomers, and closes each room after its round or after drain_seconds. */
void server_drain(Server *server, Microseconds now);
bool server_is_draining(const Server *server);

/* Tells everybody, closes every connection, finishes the replays, and admits nobody after. */
void server_shut_down(Server *server, const char *reason);

/* What a hub goes by to place people. */
typedef struct Vacancies {
    uint32_t people;     /* with spectators, and those whose seat is held */
    uint32_t places;     /* that people with no role may fill; 0 while newcomers are refused */
    uint32_t open_seats; /* free in the quick-play rooms that are open */
    uint32_t room_seats; /* in a new one */
    uint32_t parties, party_places;
} Vacancies;

Vacancies server_vacancies(const Server *server);
void server_each_party(const Server *server,
                       void (*visit)(void *context, const char *code, uint32_t people),
                       void *context);

ServerCounters server_counters(const Server *server);
void server_each_room(const Server *server, void (*visit)(void *context, const RoomStatus *room),
                      void *context);
void server_each_player(const Server *server,
                        void (*visit)(void *context, const PlayerStatus *player), void *context);

/* A solo run in progress, with its bots, as bytes for the caller to free(). NULL if there is none.
 */
uint8_t *server_save_run(const Server *server, size_t *size);

/* On a new server: the first player to join takes up that run where it stopped. */
bool server_restore_run(Server *server, const uint8_t *bytes, size_t size, Error *error);

/* Likewise, but that player steers the first snake of a script, which has to outlast the server.
   `skin` is their wish, plus one. */
bool server_stage_script(Server *server, const MatchScript *script, const char *player,
                         uint32_t skin, Error *error);
