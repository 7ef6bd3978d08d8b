/* How a server tells its connections apart, whichever link they came over. */
#pragma once

#include <stdbool.h>
#include <stdint.h>
#include <string.h>

/* A connection's number, below PEERS_MAX. It may be reused once that connection has ended. */
typedef uint32_t PeerId;
enum { PEERS_MAX = 4096 };

/* IPv6, with IPv4 mapped into it as ::ffff:a.b.c.d. All zero where there is none, as for a bot. */
typedef struct PeerAddress {
    uint8_t bytes[16];
} PeerAddress;

enum { PEER_IPV4_OFFSET = 12 };

/* `ip` is in network byte order. */
static inline PeerAddress peer_address_from_ipv4(uint32_t ip) {
    PeerAddress address = {.bytes = {[10] = 0xFF, [11] = 0xFF}};
    memcpy(address.bytes + PEER_IPV4_OFFSET, &ip, sizeof ip);
    return address;
}

static inline uint32_t peer_address_to_ipv4(PeerAddress address) {
    uint32_t ip;
    memcpy(&ip, address.bytes + PEER_IPV4_OFFSET, sizeof ip);
    return ip;
}

static inline bool peer_address_is_ipv4(PeerAddress address) {
    return memcmp(address.bytes, peer_address_from_ipv4(0).bytes, PEER_IPV4_OFFSET) == 0;
}

static inline bool peer_address_equal(PeerAddress a, PeerAddress b) {
    return memcmp(a.bytes, b.bytes, sizeof a.bytes) == 0;
}

/* What limits go by: an IPv4 address, or the /64 of an IPv6 one, since a single household gets a
   whole /64 and may use any address in it. */
static inline uint64_t peer_address_limit_key(PeerAddress address) {
    uint64_t key;
    memcpy(&key, address.bytes + (peer_address_is_ipv4(address) ? 8 : 0), sizeof key);
    return key;
}
