/* A server's UDP port: ENet behind its guards, and status queries. Nothing here blocks. */
#pragma once

#include "proto/io/address.h"
#include "proto/link/a2s.h"

typedef struct Listener Listener;

enum { LISTENER_SLOTS_MAX = 4095 };

/* Called only from listener_service. `peer` is below LISTENER_SLOTS_MAX. */
typedef struct ListenerHooks {
    void *context;
    void (*connected)(void *context, uint32_t peer, NetAddress address, Microseconds now);

    /* The time is when it arrived, not when it was read: clients set their clocks by that. */
    void (*received)(void *context, uint32_t peer, Channel channel, const uint8_t *packet,
                     size_t size, Microseconds arrived_at);
    void (*lost)(void *context, uint32_t peer, Microseconds now); /* never after listener_close */

    /* Fills in the answer for an address that has met the challenge. */
    void (*answer)(void *context, A2sKind question, A2sPacket *answer);
} ListenerHooks;

typedef struct ListenerLimits {
    uint32_t slots;             /* connections, those still opening or closing too */
    uint32_t slots_per_address; /* also its connects a second; 0 lifts every limit by address */
    bool queries;
} ListenerLimits;

typedef struct ListenerCounters {
    uint64_t datagrams_in, datagrams_out;
    uint64_t bytes_in, bytes_out;                /* with IP and UDP headers */
    uint64_t malformed, bad_cookies, over_limit; /* datagrams dropped by the guards */
    uint64_t socket_drops, send_failures;        /* and by the system */
    uint64_t backlog_closes, queries, system_calls;
    uint32_t connections, receive_buffer_bytes; /* now */
} ListenerCounters;

Listener *listener_create(NetAddress bind, ListenerLimits limits, ListenerHooks hooks,
                          Error *error);
void listener_destroy(Listener *listener);
void listener_set_limits(Listener *listener, ListenerLimits limits);

/* With the real port, if port 0 was asked for. */
NetAddress listener_address(const Listener *listener);
int listener_socket(const Listener *listener);

/* These two may be called from inside a hook. A peer that lets too much pile up is lost. */
void listener_send(Listener *listener, uint32_t peer, Channel channel, const uint8_t *packet,
                   size_t size);
void listener_close(Listener *listener, uint32_t peer);

/* Reads what has arrived, up to a bound, resends what is due, and sends what is queued. Returns
   the time by which it must be called again for the socket's buffer not to fill. */
Microseconds listener_service(Listener *listener);

/* Only sends what is queued: it never resends. */
void listener_flush(Listener *listener);

/* With nothing connected or unread, it need only be serviced when the socket is readable. */
bool listener_is_idle(const Listener *listener);

uint32_t listener_ping_ms(const Listener *listener, uint32_t peer);
ListenerCounters listener_counters(const Listener *listener);
