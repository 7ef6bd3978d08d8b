/* A client core and its way to a server, whatever carries the packets. Nothing here blocks.

   Each kind of link has a function that makes one. Its own struct begins with an Uplink. */
#pragma once

#include "client/link/seat_finder.h"

typedef struct Uplink Uplink;

typedef struct UplinkKind {
    /* Moves `now` on, hands the client what has arrived, runs it, and sends what it has to say. */
    void (*advance)(Uplink *link, Microseconds elapsed);

    /* True if no server would miss a goodbye, or the rest of one. NULL if none ever would. */
    bool (*is_closed)(const Uplink *link);

    /* Frees all but the client. */
    void (*destroy)(Uplink *link);
} UplinkKind;

struct Uplink {
    const UplinkKind *kind;
    Client *client;
    const char *carrier; /* for F3, such as "WebRTC"; NULL in solo play and until it is known */
    Microseconds now;    /* the client's clock, which moves only in uplink_advance */
    Error failure;       /* a sentence that stands in place of the client's */
    SeatFinder finder;   /* all zero in solo play */
    Uplink *next_closing;
};

/* For a kind that leads to servers elsewhere: makes the client and its finder. The invite and the
   site are as seat_finder_init takes them. */
void uplink_init(Uplink *link, const UplinkKind *kind, const Invite *invite, const WebSite *site,
                 ClientDef def);

void uplink_advance(Uplink *link, Microseconds elapsed);

/* Why the connection has ended or never began, as a sentence. NULL while it lasts. */
const char *uplink_failure(const Uplink *link);

/* At once, and without a word to the server. Takes NULL. */
void uplink_destroy(Uplink *link);

/* Links that the player has left. A server holds the seat of somebody who just falls silent, so
   each lives on until its goodbye has arrived or timed out. All zero is an empty list. */
typedef struct ClosingLinks {
    Uplink *first;
} ClosingLinks;

/* Says goodbye, and takes the link over. Takes NULL. */
void closing_links_add(ClosingLinks *closing, Uplink *link);
void closing_links_advance(ClosingLinks *closing, Microseconds elapsed);

/* Gives up on those that are left. */
void closing_links_drop(ClosingLinks *closing);
