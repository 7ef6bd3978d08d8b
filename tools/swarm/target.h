/* Where one connection of a swarm goes. */
#pragma once

#include "proto/io/address.h"

typedef struct SwarmTarget {
    NetAddress address; /* the server's; for a WebSocket, the site's */
    const char *site;   /* the server's page, or its hub */
    const char *query;  /* empty for a page. For a hub it names the member, as ?server=HOST:PORT. */
} SwarmTarget;
