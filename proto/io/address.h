/* Where a server is: HOST, HOST:PORT, or an invite, HOST:PORT/FINGERPRINT, which adds its key. */
#pragma once

#include "base/error.h"
#include "proto/link/peer.h"
#include "proto/secure.h"

enum { HOST_NAME_SIZE = 256, ADDRESS_TEXT_SIZE = 46, INVITE_TEXT_SIZE = 320 };

typedef struct NetAddress {
    uint32_t ip; /* IPv4, in network byte order */
    uint16_t port;
} NetAddress;

typedef struct Invite {
    char host[HOST_NAME_SIZE];
    uint16_t port;
    char fingerprint[FINGERPRINT_TEXT_SIZE]; /* empty for a plain address */
} Invite;

bool invite_parse(const char *text, Invite *invite, Error *error);
const char *invite_format(const Invite *invite, char text[INVITE_TEXT_SIZE]);

/* Takes either letter case, and gives lower case. */
bool fingerprint_parse(const char *text, char fingerprint[FINGERPRINT_TEXT_SIZE]);

/* May block on DNS. Safe to call from any thread. */
bool invite_resolve(const Invite *invite, NetAddress *address, Error *error);

const char *net_address_format(NetAddress address, char text[ADDRESS_TEXT_SIZE]);

/* Dotted decimal only: nothing is looked up. */
bool net_ip_parse(const char *text, uint32_t *ip);
const char *net_ip_format(uint32_t ip, char text[ADDRESS_TEXT_SIZE]);

/* Dotted decimal for IPv4, the shortest form for IPv6, and empty for no address. */
const char *peer_address_format(PeerAddress address, char text[ADDRESS_TEXT_SIZE]);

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

/* This machine's address on its first network, or 127.0.0.1 if it is on none. */
uint32_t net_local_address(void);
