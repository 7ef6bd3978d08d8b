/* A fixture: an ENet link on loopback and clients of it, all on the test's one thread. */
#pragma once

#include "client/link/dial.h"
#include "os/clock.h"
#include "proto/io/enet_host.h"
#include "server/link/enet/enet_link.h"
#include "tests/unit.h"

enum { RIG_CALLERS = 40 };

typedef struct Received {
    uint32_t packets[CHANNEL_COUNT];
    size_t last_size;
} Received;

typedef struct Caller {
    Dial *dial;
    bool open, frozen; /* a frozen one is not serviced */
    Error lost;        /* empty until it is */
    Received received;
} Caller;

typedef struct Rig {
    UdpPort *port;
    PeerTable *table;
    EnetLink *link;
    uint32_t connected, lost, last_peer;
    PeerAddress last_address;
    Received received;
    Microseconds arrived_at;
    Caller callers[RIG_CALLERS];
    uint32_t caller_count;
    ENetHost *bare; /* a client that is driven by hand */
} Rig;

int rig_create(void **state);
int rig_destroy(void **state);
#define FIXTURE_TEST(name) cmocka_unit_test_setup_teardown(name, rig_create, rig_destroy)

/* Makes the port, the table and the link, as rig_create does on loopback. */
void rig_listen(Rig *rig, NetAddress address);

/* Services the link and the callers. */
void rig_step(Rig *rig);

#define RIG_UNTIL(rig, condition)                                                                  \
    for (int steps = 0; !(condition); steps++) {                                                   \
        assert_true(steps < 20000);                                                                \
        rig_step(rig);                                                                             \
    }

Caller *rig_begin_call(Rig *rig);

/* Returns once the caller is open at both ends, or lost. */
Caller *rig_call(Rig *rig);

/* For the bare client, which must have nothing else to read. */
uint32_t rig_ask_cookie(Rig *rig);

/* Sends a connect from the bare client, with a good cookie plus `cookie_error`. */
ENetPeer *rig_connect_bare(Rig *rig, uint32_t cookie_error);
ENetPeer *rig_open_bare(Rig *rig);

void rig_send_bare(Rig *rig, const void *bytes, size_t size);

/* The size of the next datagram that reaches the bare client. */
size_t rig_receive_bare(Rig *rig, uint8_t bytes[ENET_PROTOCOL_MAXIMUM_MTU]);

LinkCounters rig_counters(const Rig *rig);
