/* Room for an address of either family, as the system's calls take it. */
#pragma once

#include <netinet/in.h>
#include <string.h>
#include <sys/socket.h>

#include "proto/link/peer.h"

typedef union SocketAddress {
    struct sockaddr any;
    struct sockaddr_in v4;
    struct sockaddr_in6 v6;
} SocketAddress;

/* Of the IPv4 family if the address is an IPv4 one. */
static inline SocketAddress socket_address_of(PeerAddress address, uint16_t port) {
    SocketAddress result = {.v6 = {.sin6_family = AF_INET6, .sin6_port = htons(port)}};
    memcpy(&result.v6.sin6_addr, address.bytes, sizeof address.bytes);
    if (peer_address_is_ipv4(address)) {
        result.v4 = (struct sockaddr_in){.sin_family = AF_INET,
                                         .sin_port = htons(port),
                                         .sin_addr = {peer_address_to_ipv4(address)}};
    }
    return result;
}
