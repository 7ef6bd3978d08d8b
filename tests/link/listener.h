/* The ENet link by itself, with a port and a table of its own, for a test that needs a server. */
#pragma once

#include <stdlib.h>

#include "base/check.h"
#include "base/memory.h"
#include "server/link/enet/enet_link.h"

typedef LinkLimits ListenerLimits;

typedef struct ListenerHooks {
    void *context;
    void (*connected)(void *context, PeerId peer, NetAddress address, Microseconds now);
    void (*received)(void *context, PeerId peer, Channel channel, const uint8_t *packet,
                     size_t size, Microseconds arrived_at);
    void (*lost)(void *context, PeerId peer, Microseconds now);
    void (*answer)(void *context, A2sKind question, A2sPacket *answer);
} ListenerHooks;

typedef struct Listener {
    ListenerHooks hooks;
    UdpPort *port;
    PeerTable *table;
} Listener;

static inline void listener_connected(void *listener, PeerId peer, PeerAddress address,
                                      Microseconds now) {
    ListenerHooks hooks = ((Listener *)listener)->hooks;
    hooks.connected(hooks.context, peer, (NetAddress){.ip = peer_address_to_ipv4(address)}, now);
}

/* The hooks take no context. */
static inline Listener *listener_create(NetAddress bind, ListenerLimits limits, ListenerHooks hooks,
                                        Error *error) {
    Listener *listener = memory_new(1, sizeof *listener);
    PeerHooks passed = {listener, listener_connected, hooks.received, hooks.lost};
    *listener = (Listener){hooks, udp_port_create(bind, error), peer_table_create(limits, passed)};
    CHECK(hooks.context == NULL && listener->port != NULL &&
          enet_link_create(listener->table, listener->port, (QueryHook){NULL, hooks.answer},
                           error) != NULL);
    return listener;
}

static inline void listener_destroy(Listener *listener) {
    peer_table_destroy(listener->table);
    udp_port_destroy(listener->port);
    free(listener);
}

#define listener_address(listener) udp_port_address((listener)->port)
#define listener_send(listener, ...) peer_table_send(((Listener *)(listener))->table, __VA_ARGS__)
#define listener_close(listener, peer) peer_table_close(((Listener *)(listener))->table, peer)
#define listener_service(listener) peer_table_service((listener)->table)
#define listener_flush(listener) peer_table_flush((listener)->table)
