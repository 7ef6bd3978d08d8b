/* How both ends set ENet up. */
#pragma once

#include <enet/enet.h>
#include <stdbool.h>

#include "proto/io/address.h"
#include "proto/link/datagram.h"

/* ENet's own timeouts fire late and unevenly, so each end watches for silence itself. */
#define LINK_SILENCE_MAX SECONDS(5)

enum { LINK_PING_INTERVAL_MS = 1000 };

/* The part of a gap between two services that is this end's own stall. Nobody can answer a program
   that is not running, so it counts toward no timeout. */
static inline Microseconds net_stall(Microseconds serviced_at, Microseconds now) {
    return time_since(now, serviced_at + MILLISECONDS(500));
}

/* The CRC-32 that enet_crc32 gives, in network byte order. */
uint32_t net_checksum(const uint8_t *bytes, size_t size);

/* NULL, with errno set, if there is no socket. `owner` comes back from net_host_owner. */
ENetHost *net_host_create(const NetAddress *bind, size_t slots, ENetInterceptCallback intercept,
                          void *owner);

static inline void *net_host_owner(const ENetHost *host) {
    return host->peers[0].data;
}

static inline ENetAddress net_enet_address(NetAddress address) {
    return (ENetAddress){address.ip, address.port};
}

static inline NetAddress net_host_sender(const ENetHost *host) {
    return (NetAddress){host->receivedAddress.host, host->receivedAddress.port};
}

/* Call on the connect event: any sooner, and the two ends disagree about the throttle. */
void net_peer_tune(ENetPeer *peer);

/* Returns the packet, which ENet now owns, or NULL if the peer is not connected. */
ENetPacket *net_peer_send(ENetPeer *peer, Channel channel, const uint8_t *bytes, size_t size);

/* Outside any connection. */
void net_send_datagram(ENetSocket socket, NetAddress to, const uint8_t *bytes, size_t size);
void net_send_knock(ENetSocket socket, NetAddress to, Knock knock);

/* Call at least four times a second. ENet doubles its wait after each loss, so that a few losses in
   a row outlast every timeout. This keeps the wait to a quarter of a second, or to a round trip. */
void net_peer_limit_backoff(ENetPeer *peer);

/* Whether too many commands wait for an earlier one, which ENet itself does not limit. */
bool net_peer_is_clogged(ENetPeer *peer);

/* `heard` is when the peer's last packet came. Acknowledgements count too. */
bool net_peer_is_silent(const ENetPeer *peer, Microseconds heard, Microseconds now);

/* Call before a service or a flush. ENet counts by the wall clock, and drops peers when that jumps,
   so this holds its count to the monotonic one. */
void net_set_enet_clock(void);

/* Has the system drop datagrams that are empty or too long, at each of which ENet stops reading. */
void net_filter_datagrams(ENetSocket socket);
