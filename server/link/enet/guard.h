/* Every datagram passes here before ENet sees it. An address that has not shown its cookie takes
   no memory, and never gets a reply longer than what it sent. */
#pragma once

#include "proto/link/a2s.h"
#include "proto/link/datagram.h"
#include "server/link/enet/gate.h"
#include "server/link/udp_port.h"

/* Fills in the answer to a status query, for an address that has met the challenge. */
typedef struct QueryHook {
    void *context;
    void (*answer)(void *context, A2sKind question, A2sPacket *answer);
} QueryHook;

typedef struct Guard {
    UdpPort *port;
    QueryHook query;
    Gate gate;
    LinkLimits limits; /* its owner keeps these two up to date */
    Microseconds now;
    uint64_t malformed, bad_cookies, over_limit, queries;
} Guard;

/* Answers knocks and queries itself. The kind is DATAGRAM_BAD for all that ENet must not see. */
DatagramSummary guard_inspect(Guard *guard, const UdpDatagram *datagram);

/* Answers a connect for which there is no room. */
void guard_refuse(Guard *guard, const UdpPath *path, uint32_t cookie, BusyReason reason);
