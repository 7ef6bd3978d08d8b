/* A hub's list of servers: fetched, searched, sorted and pinged. */
#pragma once

#include "client/link/fetch.h"
#include "client/platform/pinger.h"

typedef enum ListOrder { ORDER_PLAYERS, ORDER_PING, ORDER_NAME, ORDER_MODE, ORDER_COUNT } ListOrder;

typedef enum PingState { PING_UNASKED, PING_ASKING, PING_ANSWERED, PING_NONE } PingState;

typedef struct HubListEntry {
    const HubServer *server;
    PingState ping;
    uint32_t ping_ms;
} HubListEntry;

/* All zero is an empty one. */
typedef struct HubList {
    Fetch *call;   /* NULL unless the hub is being asked */
    Error failure; /* of the last call; else empty */

    HubServer *servers;
    HubListEntry *entries; /* one for each of those */
    uint32_t count, players;

    HubListEntry **rows; /* those that the search has found, in order */
    uint32_t row_count;
    bool has_new_pings; /* since the rows were arranged */

    Pinger *pinger;
} HubList;

/* What an earlier call found stays until it is replaced. */
void hub_list_refresh(HubList *list, const char *hub_url);
void hub_list_release(HubList *list);

/* True if another list has come. It has no rows until it is arranged. */
bool hub_list_update(HubList *list, const char *hub_url);

/* Each word of the search has to be in a server's name, mode, region or address, or be its kind:
   `member` or `guest`. */
void hub_list_arrange(HubList *list, const char *search, ListOrder order);

/* Pings those of these rows that have not been, as far as the pinger takes them. */
void hub_list_ping(HubList *list, uint32_t first_row, uint32_t end_row);

const char *hub_server_kind(const HubServer *server);
const char *hub_server_name(const HubServer *server);
