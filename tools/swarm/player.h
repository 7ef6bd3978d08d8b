/* One client of a swarm, with its way to whichever server it plays on. Nothing here blocks. */
#pragma once

#include "client/link/lookup.h"
#include "client/link/seat_finder.h"
#include "tools/swarm/links.h"

/* Where every client starts. */
typedef struct SwarmEntrance {
    const SwarmLink *link;
    WebSite site;       /* a hub, or else the server's page */
    Invite server;      /* has no host if the site is a hub */
    NetAddress address; /* of the site if the link goes there, and else of that server */
} SwarmEntrance;

typedef struct SwarmPlayer {
    Client *client;
    SeatFinder finder;
    Microseconds now;

    /* The rest is player.c's. */
    const SwarmLink *link;
    Lookup *lookup;
    void *dial;         /* NULL while it has no server's address */
    Error unknown;      /* why a lookup has failed */
    NetAddress address; /* that it dials */
    const WebSite *site;
    bool was_opened, has_snapshot, has_sent;
    DialTraffic earlier; /* on the servers that it has left */
} SwarmPlayer;

/* The player must not move in memory, and the entrance must outlast it. The link of `def` is filled
 * in here. */
void swarm_player_init(SwarmPlayer *player, const SwarmEntrance *entrance, ClientDef def);
void swarm_player_release(SwarmPlayer *player);

/* True if a snapshot came. */
bool swarm_player_run(SwarmPlayer *player);

/* True once its goodbye has left. */
bool swarm_player_is_closed(const SwarmPlayer *player);

DialTraffic swarm_player_traffic(const SwarmPlayer *player);
