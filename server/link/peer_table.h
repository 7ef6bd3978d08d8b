/* Numbers the connections of all links, and holds them to shared limits. It owns the links. */
#pragma once

#include "server/link/link.h"

typedef struct PeerTable PeerTable;

/* Called during a service, or whenever a link on the event loop has news. They may send and close.
 */
typedef struct PeerHooks {
    void *context;
    void (*connected)(void *context, PeerId peer, PeerAddress address, Microseconds now);

    /* The time is when it arrived, not when it was read: clients set their clocks by that. */
    void (*received)(void *context, PeerId peer, Channel channel, const uint8_t *packet,
                     size_t size, Microseconds arrived_at);
    void (*lost)(void *context, PeerId peer, Microseconds now); /* never after a close */
} PeerHooks;

PeerTable *peer_table_create(LinkLimits limits, PeerHooks hooks);
void peer_table_destroy(PeerTable *table);
void peer_table_add_link(PeerTable *table, ServerLink *link);
void peer_table_set_limits(PeerTable *table, LinkLimits limits);
LinkLimits peer_table_limits(const PeerTable *table);

/* For the host. A peer that is not open takes nothing, and has no ping and an empty name. */
void peer_table_send(PeerTable *table, PeerId peer, Channel channel, const uint8_t *packet,
                     size_t size);
void peer_table_close(PeerTable *table, PeerId peer);
uint32_t peer_table_ping_ms(const PeerTable *table, PeerId peer);
const char *peer_table_link_name(const PeerTable *table, PeerId peer);

/* These go to every link. The counters are those of the links of that name, or of all for NULL. */
Microseconds peer_table_service(PeerTable *table);
void peer_table_flush(PeerTable *table);
bool peer_table_is_idle(const PeerTable *table);
LinkCounters peer_table_counters(const PeerTable *table, const char *link_name);

/* For links. One reserves the lowest free number as soon as an address is proven, so that a
   handshake counts toward the limits. It releases the number exactly once, however the connection
   ends, and the host hears of that as a loss if the peer was open. */
typedef enum PeerVerdict { PEER_RESERVED, PEER_TABLE_FULL, PEER_ADDRESS_FULL } PeerVerdict;
PeerVerdict peer_table_reserve(PeerTable *table, ServerLink *link, uint32_t slot,
                               PeerAddress address, PeerId *peer);
void peer_table_open(PeerTable *table, PeerId peer, Microseconds now);
void peer_table_deliver(PeerTable *table, PeerId peer, Channel channel, const uint8_t *packet,
                        size_t size, Microseconds arrived_at);
void peer_table_release(PeerTable *table, PeerId peer, Microseconds now);
