/* A member's side of the shared lists and leaderboards.

   The hub's bans, mutes and roles go into the server's own store, so they hold while the hub is
   down and after a restart. A change that is made here goes to the hub through the outbox. Nothing
   is lifted for being absent there: what the hub has never heard of is offered to it instead. */
#pragma once

#include "server/host/member/messages.h"
#include "server/host/member/outbox.h"

/* It must stay where it is while it is reporting. */
typedef struct Mirror {
    Store *store;
    Outbox *outbox;

    /* The hub judges a change by these two. They are kept in the store, since the lists are. */
    RunId author;
    int64_t newest_heard;

    int64_t revision; /* how far it has read the hub's lists since this start */
    bool is_applying; /* the hub's own changes, which need not go back */
    bool is_behind;

    /* How far the offering has come, and will have once the heartbeat in flight is answered. */
    struct OfferPlace {
        ListKind list; /* SHARED_LIST_COUNT when it is over */
        char target[RANGE_TEXT_SIZE];
    } offered, offering;

    int64_t leaders_version; /* 0 until they have come */
    Microseconds leaders_due_at;
    Leaderboard leaders[EDITION_NEWEST][MODE_COUNT];
} Mirror;

void mirror_init(Mirror *mirror, Store *store, Outbox *outbox);

/* Whether changes that are made to the store's lists go into the outbox. At first they do not. */
void mirror_set_reporting(Mirror *mirror, bool reports);

/* Whether another heartbeat should follow at once. */
bool mirror_is_busy(const Mirror *mirror);

void mirror_ask(Mirror *mirror, Heartbeat *heartbeat, cJSON *json, Microseconds now);

/* True if somebody has been banned. */
bool mirror_take(Mirror *mirror, const HeartbeatReply *reply, const cJSON *json, Microseconds now);
