/* What a listener knows about strangers, in fixed memory: cookies, and rates by address. */
#pragma once

#include "proto/io/address.h"

enum { GATE_KEY_SIZE = 16, GATE_BUCKETS = 1024 };

typedef enum GateRate { GATE_CONNECTS, GATE_QUERIES, GATE_RATE_COUNT } GateRate;

typedef struct Gate {
    uint8_t key[GATE_KEY_SIZE];
    uint64_t second;
    uint16_t counts[GATE_RATE_COUNT][GATE_BUCKETS];
} Gate;

void gate_init(Gate *gate);

/* Only someone who can receive at that address learns it. It is good for 10 to 20 seconds. */
uint32_t gate_cookie(const Gate *gate, NetAddress address, Microseconds now);
bool gate_accepts(const Gate *gate, NetAddress address, uint32_t cookie, Microseconds now);

/* Counts one more, unless the address has had `limit` this second. Count proven addresses only,
   or a forger could use up somebody else's share. */
bool gate_allows(Gate *gate, GateRate rate, uint32_t ip, uint32_t limit, Microseconds now);
