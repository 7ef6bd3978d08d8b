/* What a datagram is, decided from its bytes alone, before ENet sees it. */
#pragma once

#include <stdbool.h>

#include "proto/link/peer.h"
#include "proto/wire.h"

enum {
    LINK_VERSION = 1,
    LINK_MTU = 1200,             /* ENet's default of 1400 is too big for common VPNs */
    DATAGRAM_MAX = LINK_MTU + 4, /* ENet leaves its checksum out of the MTU */
    DATAGRAM_HEADERS = 28,       /* IP and UDP */
    KNOCK_SIZE = 14,
};

/* IPv6's header is 20 bytes longer. */
static inline size_t datagram_headers(PeerAddress address) {
    return DATAGRAM_HEADERS + (peer_address_is_ipv4(address) ? 0U : 20U);
}

/* Knocks and status queries start with four bytes of 0xFF, as nothing of ENet's does. */
enum { DATAGRAM_MARK_SIZE = 4 };
bool datagram_is_marked(const uint8_t *bytes, size_t size);

/* A client knocks for a cookie, which proves its address when it connects. */
typedef enum KnockKind {
    KNOCK_ASK = 'r',
    KNOCK_COOKIE = 's',
    KNOCK_BUSY = 't', /* in answer to a connect; the echo is its cookie */
} KnockKind;

typedef enum BusyReason { BUSY_FULL = 1, BUSY_ADDRESS = 2 } BusyReason;

typedef struct Knock {
    KnockKind kind;
    uint8_t version;
    uint32_t echo;  /* chosen by the client */
    uint32_t value; /* the cookie, or a BusyReason */
} Knock;

void knock_write(Knock knock, uint8_t bytes[KNOCK_SIZE]);
bool knock_read(const uint8_t *bytes, size_t size, Knock *knock);

typedef enum DatagramKind { DATAGRAM_BAD, DATAGRAM_CONNECT, DATAGRAM_SESSION } DatagramKind;

typedef struct DatagramSummary {
    DatagramKind kind;
    uint32_t cookie;     /* of a connect */
    uint32_t connect_id; /* which its repeats share */
    uint16_t peer;       /* the receiver's slot that a session's datagram is for */
    bool is_lone_state;  /* it holds one unreliable packet, after LONE_STATE_HEADER_SIZE bytes */
} DatagramSummary;

/* ENet trusts a fragment's claimed count and queues empty packets without limit, so a datagram
   is bad unless each of its commands is one that the other side has a reason to send. */
DatagramSummary datagram_from_client(const uint8_t *bytes, size_t size);
DatagramSummary datagram_from_server(const uint8_t *bytes, size_t size);

/* Nearly every datagram of a match is one input or one snapshot, and nothing else. */
enum { LONE_STATE_CHECKSUM_AT = 2, LONE_STATE_HEADER_SIZE = 14 };

typedef struct LoneState {
    uint16_t peer; /* the receiver's slot */
    uint8_t session;
    uint16_t reliable_number, unreliable_number; /* the channel's two counts */
    uint16_t size;
} LoneState;

/* Its two counts as one number, which rises from each such datagram to the next. */
uint32_t lone_state_order(const uint8_t bytes[LONE_STATE_HEADER_SIZE]);

/* The checksum is left for the caller. */
void lone_state_write_header(LoneState state, uint8_t bytes[LONE_STATE_HEADER_SIZE]);
