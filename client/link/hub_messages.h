/* The JSON that the game sends to a hub, and gets from a hub or a server's page. All that comes out
   is cleaned and bounded. docs/hub.md has the routes. */
#pragma once

#include "client/core/client.h"

enum { HUB_ANSWER_MAX = 16 << 10, HUB_LIST_MAX = 2 << 20, HUB_SERVERS_MAX = 4000 };
enum { HUB_WORD_SIZE = 32, GUEST_PAGE_SIZE = 128 };

/* The body of POST v1/play, for the caller to free(). `from` may be NULL. */
char *seat_request_write(const char *party, bool opens_party, const Invite *from, bool is_browser);

bool granted_seat_read(const char *body, GrantedSeat *seat);

/* False unless it is a hub's refusal. */
bool hub_refusal_read(const char *body, Error *sentence);

/* What GET connect says. */
typedef struct SiteDescription {
    bool is_hub;
    char name[SERVER_NAME_SIZE];
    Invite invite; /* of a page's server */
} SiteDescription;

/* `url` is the site that was asked. */
bool site_description_read(const char *body, const char *url, SiteDescription *description);

typedef struct HubServer {
    Invite invite;
    char name[SERVER_NAME_SIZE], region[HUB_WORD_SIZE];
    char page[GUEST_PAGE_SIZE]; /* a guest's own, by http or https; or empty */
    Mode mode;                  /* MODE_COUNT for one that this version does not know */
    uint32_t players, max_players;
    bool is_member, has_password;
} HubServer;

/* GET v1/servers, for the caller to free(), or NULL. It passes over entries that lead nowhere. */
HubServer *hub_servers_read(const char *body, uint32_t *count);
