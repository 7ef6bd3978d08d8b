/* A running hub. docs/hub.md describes what it does. */
#pragma once

#include "server/host/admin/admin_port.h"
#include "server/host/service.h"
#include "server/hub/ledger.h"
#include "server/hub/matchmaker.h"
#include "server/link/websocket/websocket_link.h"

/* JSON that many ask for, made again only when it is stale. */
typedef struct CachedJson {
    HttpShared *json; /* NULL at first */
    uint64_t version;
    Microseconds fresh_until;
} CachedJson;

typedef struct Hub {
    const ConfigSources *sources;
    HostConfig *config;
    DataDir data;
    char token[TOKEN_SIZE]; /* its members' */
    char url[URL_SIZE];     /* as far as it knows */
    Matchmaker matchmaker;
    Ledger *ledger;
    struct Guests *guests;
    struct Relays *relays;
    struct Allocator *allocator; /* NULL without a fleet */

    CachedJson list, leaders;
    uint64_t verdicts[VERDICT_COUNT], heartbeats, reports, wrong_tokens;
    Limiter refusals_logged;
    char accept[WEBSOCKET_ACCEPT_SIZE]; /* until the reply that holds it has been copied */

    uv_loop_t loop;
    ServiceSignals signals;
    uv_timer_t timer;
    HttpServer *web;
    AdminPort admin;
    Microseconds started_at, tidied_at;
} Hub;

/* Takes the token and the limits from the settings, at the start and at each reload. */
bool hub_follow_settings(Hub *hub, Error *error);

/* On an error the old settings stay in force. */
bool hub_reload(Hub *hub, Error *error);

/* Forgets the servers that have fallen silent, and whatever else has had its time. */
void hub_tidy(Hub *hub, Microseconds now);
