/* What a server and its hub say to each other, as JSON. docs/hub.md describes the exchange. */
#pragma once

#include "server/host/http/json.h"
#include "server/host/member/ticket.h"
#include "server/host/settings/config.h"
#include "server/host/store/database.h"

enum {
    HEARTBEAT_SECONDS = 3,
    MEMBER_SILENCE_SECONDS = 7, /* after which the hub sends nobody to a server */
    CHANGES_PER_MESSAGE_MAX = 100,
    SPARE_CODES_MAX = 4,
};

/* A member's also has `webrtc`, `parties`, `spent`, `visits` and `offers`. */
typedef struct Heartbeat {
    Vacancies vacancies;
    uint32_t mode;
    bool has_password, has_whitelist;
    bool draining, leaving;
    bool on_standby, idle; /* see agones.h */
    char region[REGION_SIZE];

    RunId run;
    uint32_t clock; /* the seconds that its tickets expire by */
    uint32_t max_players, edition;
    char name[SERVER_NAME_SIZE];
    char invite[INVITE_TEXT_SIZE];
    bool address_is_guess;
    char web_address[ADDRESS_TEXT_SIZE]; /* empty for every address */
    uint32_t web_port, public_web_port;  /* 0 if it has no page */

    int64_t revision; /* the last change of the shared lists that it has */
    bool wants_leaders;
    int64_t leaders_version;
    uint32_t codes_wanted;
} Heartbeat;

/* A member's also has `codes`, `changes` and `leaders`. */
typedef struct HeartbeatReply {
    bool listed;
    bool released;      /* an idle server may go back on standby */
    char url[URL_SIZE]; /* the hub's, for players; empty if the server's own setting will do */
    int64_t revision;
    bool has_more;      /* changes, after that revision */
    bool has_forgotten; /* the server's revision, as after the loss of its database */
    int64_t leaders_version;
} HeartbeatReply;

typedef struct ListChange {
    uint32_t list; /* one of the shared kinds */
    bool removed;
    Listing listing;

    /* From a member: who made it, and how much of the hub's lists they had by then. */
    RunId author;
    int64_t revision;
} ListChange;

typedef struct SharedLeader {
    uint32_t edition, mode;
    LeaderboardEntry entry;
} SharedLeader;

extern const JsonField HEARTBEAT_FIELDS[], HEARTBEAT_REPLY_FIELDS[], LISTING_FIELDS[],
    LEADER_FIELDS[];

/* A NULL `listing` makes it a removal. */
ListChange list_change_of(ListKind kind, const char *target, const Listing *listing);
cJSON *list_change_write(const ListChange *change);
bool list_change_read(const cJSON *json, ListChange *change, Error *error);

/* Whether a target is an identity or a range, as the lists write those. */
bool listing_target_is_plain(const char *target);

cJSON *round_record_write(const RoundRecord *round);

/* For the caller to free(). */
RoundRecord *round_record_read(const cJSON *json, Error *error);
