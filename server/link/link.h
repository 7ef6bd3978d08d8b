/* What every kind of link does for the peer table. A link's own struct begins with a ServerLink.
   It knows a connection by a `slot` of its own choosing, and reports to the table by PeerId. */
#pragma once

#include "proto/link/peer.h"
#include "proto/wire.h"

typedef struct LinkLimits {
    uint32_t slots;             /* connections of all links, those still opening or closing too */
    uint32_t slots_per_address; /* also its connects a second; 0 lifts every limit by address */
    bool queries;
} LinkLimits;

typedef struct LinkCounters {
    uint64_t datagrams_in, datagrams_out;
    uint64_t bytes_in, bytes_out;                /* with IP and UDP headers */
    uint64_t packet_bytes_in, packet_bytes_out;  /* of the game's own packets alone */
    uint64_t malformed, bad_cookies, over_limit; /* dropped by the guards */
    uint64_t socket_drops, send_failures;        /* and by the system */
    uint64_t backlog_closes, queries, system_calls;
    uint32_t connections, receive_buffer_bytes; /* now */
} LinkCounters;

typedef struct ServerLink ServerLink;

/* None may block, and `send` and `close` may not call the table: the server is in mid-call. */
typedef struct ServerLinkKind {
    const char *name;
    void (*send)(ServerLink *link, uint32_t slot, Channel channel, const uint8_t *packet,
                 size_t size);
    void (*close)(ServerLink *link, uint32_t slot); /* once what was sent has left */
    uint32_t (*ping_ms)(const ServerLink *link, uint32_t slot);

    /* Runs before each tick, and returns the time by which it must run again, or UINT64_MAX. */
    Microseconds (*service)(ServerLink *link);
    void (*flush)(ServerLink *link);         /* runs after each tick, to send what is queued */
    bool (*is_idle)(const ServerLink *link); /* it needs no service until a socket is readable */
    void (*add_counters)(const ServerLink *link, LinkCounters *sum);
    void (*destroy)(ServerLink *link);
} ServerLinkKind;

struct ServerLink {
    const ServerLinkKind *kind;
    uint64_t packet_bytes_in, packet_bytes_out; /* the table counts them */
};
