/* A way round ENet's queues for a datagram that holds only an input or only a snapshot. Those need
   no acknowledgement, and their seal drops what is late or repeated, so all that ENet would add is
   two allocations and several cold lists for each. The bytes on the wire are ENet's own. */
#pragma once

#include <enet/enet.h>

#include "server/link/udp_port.h"

/* For a datagram whose summary says is_lone_state. `connect_id` is as ENet keeps it. */
bool shortcut_is_intact(const UdpDatagram *datagram, enet_uint32 connect_id);

/* Datagrams that wait for the end of the tick, so that no room is charged for system calls. Starts
   as zero. */
typedef struct ShortcutQueue {
    uint8_t *bytes;
    uint32_t size, capacity;
} ShortcutQueue;

/* False if ENet has to send this packet itself. `path` must stay valid until the queue is sent. */
bool shortcut_queue(ShortcutQueue *queue, ENetPeer *peer, const UdpPath *path,
                    const uint8_t *packet, size_t size);
void shortcut_send(ShortcutQueue *queue, UdpPort *port);
void shortcut_free(ShortcutQueue *queue);
