/* Decides which server a client plays on. It asks a URL what it is, asks a hub for a seat, and asks
   again whenever the client is sent on. The link that owns it does the dialling. */
#pragma once

#include "client/core/client.h"
#include "client/link/fetch.h"

/* All zero is one that never finds anything. Times are on the client's clock. */
typedef struct SeatFinder {
    /* For its owner and the screens to read. */
    Invite server; /* where the link has to lead; its host is empty until that is known */
    WebSite site;
    char hub_name[SERVER_NAME_SIZE]; /* if it was this that found the site to be a hub */
    Error news;                      /* the hub's sentence while it has no seat; else empty */
    Microseconds ask_at;

    /* How long the hub may say to wait; 0 for as long as the player likes. */
    Microseconds patience;
    bool is_browser; /* its link needs a server with a web port */

    /* The rest is seat_finder.c's. */
    Fetch *call;
    bool is_probing, is_searching;
    Invite guess;
    Error probe_failure;
    uint32_t servers_tried; /* since one last took the client in */
    Microseconds began_at;
    Microseconds heard_at; /* from when the hub's silence counts */
} SeatFinder;

/* With a site that is not known to be a hub, the invite is the server to try if it does not answer.
   With a hub it is one of its members, or has no host. It fills in the part of `def` about servers,
   which then points into the finder. */
void seat_finder_init(SeatFinder *finder, const Invite *invite, const WebSite *site,
                      ClientDef *def);
void seat_finder_release(SeatFinder *finder);

/* Call it before each client_update. True if the link has to be pointed at `server` anew. */
bool seat_finder_update(SeatFinder *finder, Client *client, Microseconds now);

/* For a client that has ended: its sentence, with whatever the finder has to add. */
Error seat_finder_explain(const SeatFinder *finder, const Client *client);
