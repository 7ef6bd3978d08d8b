/* Shared by the listener and its guard. For this folder only. */
#pragma once

#include "proto/io/enet_host.h"
#include "server/link/batch.h"
#include "server/link/gate.h"
#include "server/link/listener.h"

typedef struct Slot {
    bool open;               /* the hooks know of it */
    bool overrun;            /* its backlog passed the cap */
    uint32_t backlog;        /* the cost of reliable packets not yet acknowledged */
    Microseconds heard_at;   /* or, while it is not open, when it began to open or close */
    Microseconds arrived_at; /* when its last datagram reached the socket */
} Slot;

struct Listener {
    ENetHost *host;
    Batch *batch;
    ListenerHooks hooks;
    ListenerLimits limits;
    ListenerCounters counters;
    Gate gate;
    Microseconds now, serviced_at, sweep_at;
    bool unread;
    Slot slots[LISTENER_SLOTS_MAX];
};

/* ENet's intercept hook: 0 lets a datagram through. */
int guard_intercept(ENetHost *host, ENetEvent *event);
