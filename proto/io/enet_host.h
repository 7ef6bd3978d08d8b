/* How both ends set ENet up. For this folder only. */
#pragma once

#include <enet/enet.h>
#include <stdbool.h>

#include "proto/io/address.h"
#include "proto/io/datagram.h"

/* ENet's own timeouts fire late and unevenly, so each end watches for silence itself. */
#define LINK_SILENCE_MAX SECONDS(5)

/* The part of a gap between two services that is this end's own stall. Nobody can answer a program
   that is not running, so it counts toward no timeout. */
static inline Microseconds link_stall(Microseconds serviced_at, Microseconds now) {
    return time_since(now, serviced_at + MILLISECONDS(500));
}

/* NULL, with errno set, if there is no socket. `owner` comes back from link_owner. */
ENetHost *link_host_create(const NetAddress *bind, size_t slots, ENetInterceptCallback intercept,
                           void *owner);

static inline void *link_owner(const ENetHost *host) {
    return host->peers[0].data;
}

static inline ENetAddress link_address(NetAddress address) {
    return (ENetAddress){address.ip, address.port};
}

static inline NetAddress link_sender(const ENetHost *host) {
    return (NetAddress){host->receivedAddress.host, host->receivedAddress.port};
}

/* Call on the connect event: any sooner, and the two ends disagree about the throttle. */
void link_tune(ENetPeer *peer);

/* Returns the packet, which ENet now owns, or NULL if the peer is not connected. */
ENetPacket *link_send(ENetPeer *peer, Channel channel, const uint8_t *bytes, size_t size);

/* Outside any connection. */
void link_send_datagram(ENetSocket socket, NetAddress to, const uint8_t *bytes, size_t size);
void link_send_knock(ENetSocket socket, NetAddress to, Knock knock);

/* Whether too many commands wait for an earlier one, which ENet itself does not limit. */
bool link_is_clogged(ENetPeer *peer);

/* `heard` is when the peer's last packet came. Acknowledgements count too. */
bool link_is_silent(const ENetPeer *peer, Microseconds heard, Microseconds now);
