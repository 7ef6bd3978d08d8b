/* A way round ENet's queues for a datagram that holds only an input or only a snapshot. Those need
   no acknowledgement, so all that ENet would add is two allocations and several cold lists for
   each. The bytes on the wire are ENet's own. */
#pragma once

#include <enet/enet.h>

#include "proto/link/datagram.h"
#include "server/link/udp_port.h"

/* What it needs to know of one connection. ENet has the same, but in memory that has gone cold. */
typedef struct Shortcut {
    enet_uint32 connect_id;
    uint32_t last_input; /* its lone_state_order */
    LoneState last;      /* the header of the last snapshot, whichever way it went */
} Shortcut;

/* For a peer that ENet has just reported as connected. */
Shortcut shortcut_open(const ENetPeer *peer);

/* False if it is damaged, late or a repeat. Ask for every datagram whose summary says
   is_lone_state, even one that ENet is then given, since ENet does not know which have gone round
   it. */
bool shortcut_accepts(Shortcut *shortcut, const UdpDatagram *datagram);

/* Has ENet send a snapshot after all, and keeps the two counts in step. */
void shortcut_leave_to_enet(Shortcut *shortcut, ENetPeer *peer, const uint8_t *packet, size_t size);

/* Datagrams that wait for the end of the tick, so that no room is charged for system calls. Starts
   as zero. */
typedef struct ShortcutQueue {
    uint8_t *bytes;
    uint32_t size, capacity;
} ShortcutQueue;

/* False if ENet has to send this packet itself. `path` must stay valid until the queue is sent. */
bool shortcut_queue(Shortcut *shortcut, ShortcutQueue *queue, const UdpPath *path,
                    const uint8_t *packet, size_t size);
void shortcut_send(ShortcutQueue *queue, UdpPort *port);
void shortcut_free(ShortcutQueue *queue);
