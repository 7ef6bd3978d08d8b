/* What a bad network does to the datagrams that go one way. */
#pragma once

#include <stdbool.h>

#include "base/random.h"
#include "proto/wire.h"

typedef struct Conditions {
    double rtt_ms;
    double jitter_ms; /* each way, a datagram is up to this much early or late */
    double loss;      /* from 0 to 1, each way */
    double burst;     /* how many are lost in a row on average; up to 1, losses are independent */
    double stall_ms;  /* every few seconds, everything is held up for this long */
    bool cut;         /* nothing gets through */
} Conditions;

typedef struct NetRoute {
    Random random;
    bool losing;
    Microseconds stall_begins;
} NetRoute;

NetRoute route_make(uint64_t seed, Microseconds now);

/* False if a datagram that is sent now is lost. */
bool route_carry(NetRoute *route, const Conditions *conditions, Microseconds now,
                 Microseconds *arrival);
