/* The client without I/O: it takes packets and the time, gives packets back, and makes a Scene. */
#pragma once

#include "bot/bot.h"
#include "client/core/death_replay.h"
#include "client/core/steering.h"
#include "proto/control/control.h"
#include "proto/link/invite.h"
#include "proto/secure.h"
#include "proto/snapshot/snapshot.h"

typedef struct Client Client;

/* No hook may call back into the client. */
typedef struct ClientLink {
    void *context;

    /* Start connecting, afresh and from a new port, then report client_link_opened or _lost. */
    void (*open)(void *context);
    void (*send)(void *context, Channel channel, const uint8_t *packet, size_t size);

    /* End the connection once what was sent has left, and report nothing more of it. */
    void (*close)(void *context);
} ClientLink;

/* Strings are copied, and may be NULL. */
typedef struct ClientDef {
    ClientLink link;
    KeyPair identity;
    const char *server_fingerprint; /* from an invite: any other key is refused */
    const char *name;
    const char *room;
    const char *password;
    uint32_t skin; /* the wished-for skin plus one; 0 for any */
    uint32_t
        level; /* from the player's last SceneResults, or 0: it picks the bots that they meet */
    const char *party;      /* a code */
    bool opens_party;       /* a new one, or else that of the code if it has gone */
    const SeriesPlan *plan; /* of the party that it opens; may be NULL */
    bool spectate;
    bool is_bot; /* it asks to be marked as one, and is always ready in a lobby */
    bool browse; /* join no room, and only list them and the leaderboard */
    bool no_reconnect;
    bool is_impatient; /* waits no longer for a restart than for a lost link */
    bool opens_slowly; /* as a browser's links do, so a first try that times out is repeated */
    bool plain_interpolation; /* for comparison: carry nothing forward to the own head's time */

    /* For a link that can reach other servers. Its owner then has to answer CLIENT_SEEKING. */
    bool can_move;
    bool has_hub;      /* the server is a hub's member, so another would do if it fails */
    bool seeks_server; /* it has none yet */
} ClientDef;

typedef enum ClientState {
    CLIENT_CONNECTING,
    CLIENT_BROWSING,
    CLIENT_PLAYING, /* also while spectating */
    CLIENT_RECONNECTING,
    CLIENT_WAITING, /* for a server that said that it was stopping to come back */
    CLIENT_SEEKING, /* until client_move or client_stop_seeking */
    CLIENT_ENDED,
} ClientState;

typedef struct ClientEnd {
    bool by_choice;
    Rs__Farewell__Reason reason;
    const char *text; /* a whole sentence for the player */
} ClientEnd;

typedef struct ClientCounters {
    uint64_t snapshots, decode_errors, meals, deaths, rounds, reconnects;
    uint64_t joins; /* as a new player, and so not those that resumed a seat */
} ClientCounters;

/* Opens the link on the first client_update. */
Client *client_create(const ClientDef *def);
void client_destroy(Client *client);

void client_link_opened(Client *client, Microseconds now);
void client_link_received(Client *client, Channel channel, const uint8_t *packet, size_t size,
                          Microseconds now);

/* `why` is a sentence for the player, or NULL. */
void client_link_lost(Client *client, const char *why, Microseconds now);

/* Runs the clock and the timeouts, predicts, and sends input. Call at least 30 times a second. */
void client_update(Client *client, Microseconds now);

/* The frame at the last update's time, or NULL while there is nothing to show yet. */
const Scene *client_scene(Client *client);

/* The field as it was drawn shortly before the player's last death, or NULL. It has no cues, and
   its `death` is that death. It lasts until the next call of this or of client_scene. */
const Scene *client_death_scene(Client *client, float seconds_before);

Steering *client_steering(Client *client);

/* A copy of the bot steers: by the drawn scene if scenes are being made, else by the snapshots.
   It is always ready in a lobby. NULL gives the snake back to the player. */
void client_set_autopilot(Client *client, const Bot *bot);

void client_say(Client *client, const char *text);
void client_set_spectating(Client *client, bool spectate);
void client_watch_next(Client *client, int32_t step);
void client_emote(Client *client, Emote emote);
void client_vote(Client *client, Mode mode);
void client_set_ready(Client *client, bool ready);

/* For a party's leader. */
void client_plan_series(Client *client, const SeriesPlan *plan);
void client_start_series(Client *client);
void client_finish_series(Client *client);
void client_remove_player(Client *client, PlayerId player);

/* For a moderator. */
void client_moderate(Client *client, Rs__Moderate__Act act, PlayerId player, uint32_t seconds);

void client_ask_people(Client *client);
void client_ask_rooms(Client *client);

/* Edition 0 is the one that the server's quick play uses. */
void client_ask_leaderboard(Client *client, uint32_t edition, Mode mode);
void client_leave(Client *client);

/* The latest answers, or NULL. They last until the next packet. */
const SceneLobby *client_lobby(const Client *client);
const Rs__People *client_people(const Client *client);
const Rs__Rooms *client_rooms(const Client *client);
const Rs__Leaderboard *client_leaderboard(const Client *client);
const Snapshot *client_newest_snapshot(const Client *client);

/* Never NULL: a stranger has an empty name. */
const PlayerInfo *client_player(const Client *client, PlayerId player);

/* The round and the player's part in it, for an owner who makes no scenes. */
typedef struct ClientRound {
    const Rules *rules; /* NULL while there is no round */
    Arena arena;
    PlayerId own;
    bool has_results;
    uint32_t rank, score; /* until the results come, the rank is up to a second old */

    /* Of the player's latest death, in any round. */
    Tick death_tick;
    DeathCause death_cause;
    PlayerId death_rival;
} ClientRound;

ClientRound client_round(const Client *client);

typedef struct PredictedHead {
    EntityId snake; /* 0 if nothing is being predicted */
    Tick tick;
    Pose pose;
} PredictedHead;

/* At the newest tick whose input is decided, before any smoothing. */
PredictedHead client_predicted_head(const Client *client);

/* Where its next attempt to join would go. The texts last until the next packet. */
typedef struct ClientDestination {
    const char *room, *party;
    bool opens_party, spectate, browse;
    const SeriesPlan *plan; /* of its party, or NULL */
} ClientDestination;

ClientDestination client_destination(const Client *client);

/* Why it wants another server. The texts last until the next packet. */
typedef struct ClientSearch {
    bool is_wanted;      /* while seeking, and while it waits for a restart that it could skip */
    const char *hub;     /* the http or https URL that a farewell has named, or empty */
    bool follows_leader; /* of its party, who should get there first */
    bool came_too_soon;  /* the last server had no such party yet */
} ClientSearch;

ClientSearch client_search(const Client *client);

/* A place on a server, as a hub gives it. Only the invite has to be there. */
typedef struct GrantedSeat {
    Invite invite;
    char ticket[TICKET_SIZE_MAX];
    char party[PARTY_CODE_SIZE];
    bool opens_party;
} GrantedSeat;

/* For one whose search is wanted. It joins as a newcomer at the link's next opening, which has to
   lead to that server. */
void client_move(Client *client, const GrantedSeat *seat);

/* No other server is to be had. It waits for a restart if it may, and else ends: with `why`, or if
   that is NULL with what its last server gave it. */
void client_stop_seeking(Client *client, const char *why);

/* While it is waiting: the seconds until it gives up. */
double client_patience_left(const Client *client);

ClientState client_state(const Client *client);
ClientEnd client_end(const Client *client);
ClientCounters client_counters(const Client *client);
