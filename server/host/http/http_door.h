/* A listening TCP socket, and the limits on the connections that it has let in. Accepting is done
   here and not by libmicrohttpd, which never listens again once it has run out of descriptors. */
#pragma once

#include <sys/socket.h>

#include "base/microseconds.h"
#include "proto/io/address.h"

typedef struct HttpVisit {
    struct HttpVisit *older, *newer;
    int socket; /* negative once it has been shown out */
    uint32_t group;
    Microseconds deadline;
} HttpVisit;

enum { HTTP_ADDRESS_GROUPS = 1024 };

typedef struct HttpDoor {
    int socket;
    uint16_t port;
    uint32_t visits_max, visit_count;
    HttpVisit *oldest, *newest;
    uint64_t group_key;
    uint16_t group_sizes[HTTP_ADDRESS_GROUPS]; /* by a hash of the address's limit key */
} HttpDoor;

/* An address of all zero is every address, of IPv6 too where the system has it. With a port of 0
   it picks a free one. False with errno set. */
bool http_door_open(HttpDoor *door, PeerAddress address, uint16_t port, uint32_t visits_max);

/* Whether a door could be opened there now. */
bool http_door_is_free(PeerAddress address, uint16_t port);

/* No address holds more than half of the places. If there is none free, the address that holds
   the most loses its oldest connection, so that slow clients cannot keep a quick one out. */
void http_door_admit(HttpDoor *door, HttpVisit *visit, int socket, PeerAddress address);

/* The visit no longer counts, and its socket is left alone. Harmless the second time. */
void http_door_forget(HttpDoor *door, HttpVisit *visit);

/* Shuts down the sockets whose deadline has passed. Their owner then sees them end. */
void http_door_expire(HttpDoor *door, Microseconds now);
