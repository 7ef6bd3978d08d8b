/* The servers that Join lists, with what each says of itself. It asks only those that the player
   already knows, until browser_search_lan. */
#pragma once

#include "client/app/play/lookup.h"
#include "client/app/store/servers.h"
#include "client/link/query.h"

enum { BROWSER_SERVERS_MAX = KNOWN_SERVERS_MAX + 60 };

typedef enum Reach { REACH_ASKING, REACH_ANSWERED, REACH_SILENT, REACH_UNKNOWN_HOST } Reach;

typedef struct BrowserEntry {
    Invite invite;
    char name[SERVER_NAME_SIZE];
    bool favourite, on_lan;
    Reach reach;
    QueryAnswer answer; /* while the reach is REACH_ANSWERED */

    Lookup *lookup; /* NULL once that is settled */
    NetAddress address;
    Microseconds asked_at;
    uint32_t unanswered;
} BrowserEntry;

/* All zero is an empty one. */
typedef struct Browser {
    BrowserEntry entries[BROWSER_SERVERS_MAX]; /* favourites, recent ones, then those found */
    uint32_t count;
    Query *query;
    bool has_searched;
    Microseconds searched_at;
} Browser;

void browser_open(Browser *browser, const KnownServers *known);
void browser_close(Browser *browser);
void browser_update(Browser *browser, Microseconds now);

/* The only thing in the game that broadcasts. */
void browser_search_lan(Browser *browser, Microseconds now);
