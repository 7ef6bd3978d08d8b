/* Where a server is: HOST, HOST:PORT, or an invite, which adds the key's fingerprint. */
#pragma once

#include "base/error.h"
#include "proto/secure.h"

enum { HOST_NAME_SIZE = 256, ADDRESS_TEXT_SIZE = 22, INVITE_TEXT_SIZE = 320 };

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

/* May block on DNS. Safe to call from any thread. */
bool invite_resolve(const Invite *invite, NetAddress *address, Error *error);

const char *net_address_format(NetAddress address, char text[ADDRESS_TEXT_SIZE]);
