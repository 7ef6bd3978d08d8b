/* Addresses as the system knows them: looking one up, writing it, and this machine's own. */
#pragma once

#include "proto/link/invite.h"
#include "proto/link/peer.h"

enum { ADDRESS_TEXT_SIZE = 46 };

typedef struct NetAddress {
    uint32_t ip; /* IPv4, in network byte order */
    uint16_t port;
} NetAddress;

/* May block on DNS. Safe to call from any thread. */
bool invite_resolve(const Invite *invite, NetAddress *address, Error *error);

const char *net_address_format(NetAddress address, char text[ADDRESS_TEXT_SIZE]);

enum { ENDPOINT_TEXT_SIZE = HOST_NAME_SIZE + 8 };

/* HOST:PORT as a URL has it, with brackets round an IPv6 address. */
const char *endpoint_format(const char *host, uint16_t port, char text[ENDPOINT_TEXT_SIZE]);

/* Dotted decimal only: nothing is looked up. */
bool net_ip_parse(const char *text, uint32_t *ip);
const char *net_ip_format(uint32_t ip, char text[ADDRESS_TEXT_SIZE]);

struct sockaddr;

/* All zero for what is neither IPv4 nor IPv6. */
PeerAddress peer_address_of_socket(const struct sockaddr *address);

/* IPv4 or IPv6. False for "::", which is no address. */
bool peer_address_parse(const char *text, PeerAddress *address);

/* Dotted decimal for IPv4, the shortest form for IPv6, and empty for no address. */
const char *peer_address_format(PeerAddress address, char text[ADDRESS_TEXT_SIZE]);

/* The addresses whose first `bits` are those of `first`. An IPv4 range has at least 96. */
typedef struct AddressRange {
    PeerAddress first;
    uint32_t bits;
} AddressRange;

enum { ADDRESS_BITS = 128, RANGE_TEXT_SIZE = ADDRESS_TEXT_SIZE + 4 };

/* An address alone is a range of one, and is written as one. Formatting clears the later bits. */
bool address_range_parse(const char *text, AddressRange *range);
const char *address_range_format(AddressRange range, char text[RANGE_TEXT_SIZE]);
bool address_range_holds(AddressRange range, PeerAddress address);

enum { ADDRESS_RANGES_MAX = 32, ADDRESS_RANGES_TEXT_SIZE = 2048 };

typedef struct AddressRanges {
    AddressRange ranges[ADDRESS_RANGES_MAX];
    uint32_t count;
} AddressRanges;

/* Addresses, and ranges such as 192.0.2.0/24, set apart by commas or blanks. */
bool address_ranges_parse(const char *text, AddressRanges *ranges, Error *error);
bool address_ranges_hold(const AddressRanges *ranges, PeerAddress address);

/* Follows X-Forwarded-For. Each proxy appends the address that it was reached from, so the client
   is the last entry that is no trusted proxy, and whatever stands before that is its own claim. */
typedef struct Forwarding {
    const AddressRanges *proxies;
    bool begun;
    PeerAddress client; /* all zero if there is none yet, or it is no address */
} Forwarding;

/* Takes each such header's value, in order. */
void forwarding_add(Forwarding *trail, const char *list);

/* `peer` is the other end of the connection. Unless it is trusted, it is the answer. */
PeerAddress forwarding_client(const Forwarding *trail, PeerAddress peer);

static inline bool net_address_equal(NetAddress a, NetAddress b) {
    return a.ip == b.ip && a.port == b.port;
}

/* A network that this machine is on, other than loopback. */
typedef struct LocalNetwork {
    uint32_t ip;
    uint32_t broadcast; /* 0 if it has none */
} LocalNetwork;

/* Returns how many it filled in. */
uint32_t net_local_networks(LocalNetwork *networks, uint32_t capacity);

/* This machine's address on the network of its default route, or else on its first, or 127.0.0.1 if
 * it is on none. */
uint32_t net_local_address(void);
