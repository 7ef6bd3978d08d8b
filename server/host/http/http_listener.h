/* A listening TCP socket, and the limits on the connections that it has let in. Accepting is done
   here and not by libmicrohttpd, which never listens again once it has run out of descriptors. */
#pragma once

#include <sys/socket.h>

#include "base/microseconds.h"
#include "proto/io/address.h"

/* One accepted connection. */
typedef struct HttpSlot {
    struct HttpSlot *older, *newer;
    int socket; /* negative once it has been evicted */
    uint32_t group;
    Microseconds deadline;
} HttpSlot;

enum { HTTP_ADDRESS_GROUPS = 1024 };

typedef struct HttpListener {
    int socket;
    uint16_t port;
    uint32_t slots_max, slot_count;
    HttpSlot *oldest, *newest;
    uint64_t group_key;
    uint16_t group_sizes[HTTP_ADDRESS_GROUPS]; /* by a hash of the address's limit key */
} HttpListener;

/* An address of all zero is every address, of IPv6 too where the system has it. With a port of 0
   it picks a free one. False with errno set. */
bool http_listener_open(HttpListener *listener, PeerAddress address, uint16_t port,
                        uint32_t slots_max);

/* Whether a listener could be opened there now. */
bool http_listener_is_free(PeerAddress address, uint16_t port);

/* No address holds more than half of the slots. If there is none free, the address that holds
   the most loses its oldest connection, so that slow clients cannot keep a quick one out. */
void http_listener_admit(HttpListener *listener, HttpSlot *slot, int socket, PeerAddress address);

/* The slot no longer counts, and its socket is left alone. Harmless the second time. */
void http_listener_forget(HttpListener *listener, HttpSlot *slot);

/* Shuts down the sockets whose deadline has passed. Their owner then sees them end. */
void http_listener_expire(HttpListener *listener, Microseconds now);
