/* What the guard knows about strangers, in fixed memory: cookies, and rates by address. */
#pragma once

#include "server/link/udp_port.h"

enum { GATE_KEY_SIZE = 16, GATE_BUCKETS = 1024 };

typedef enum GateRate { GATE_CONNECTS, GATE_QUERIES, GATE_RATE_COUNT } GateRate;

typedef struct Gate {
    uint8_t key[GATE_KEY_SIZE];
    uint64_t second;
    uint16_t counts[GATE_RATE_COUNT][GATE_BUCKETS];
} Gate;

void gate_init(Gate *gate);

/* Only someone who can receive at that address learns it. It is good for 10 to 20 seconds. */
uint32_t gate_cookie(const Gate *gate, const UdpPath *from, Microseconds now);
uint32_t gate_previous_cookie(const Gate *gate, const UdpPath *from, Microseconds now);
bool gate_accepts(const Gate *gate, const UdpPath *from, uint32_t cookie, Microseconds now);

/* Counts one more, unless the address's limit key has had `limit` this second. Where the
   address is not proven, a forger can use up somebody else's share. */
bool gate_allows(Gate *gate, GateRate rate, PeerAddress address, uint32_t limit, Microseconds now);
