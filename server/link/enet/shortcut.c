#include "server/link/enet/shortcut.h"

#include <stdlib.h>
#include <string.h>

#include "base/check.h"
#include "base/memory.h"
#include "proto/io/enet_host.h"

/* What stands before each datagram in a queue. */
typedef struct Label {
    const UdpPath *path;
    size_t size;
} Label;

/* ENet sums a datagram with the connection's id standing where the checksum goes. */
static void write_checksum(uint8_t *datagram, size_t size, enet_uint32 connect_id) {
    memcpy(datagram + LONE_STATE_CHECKSUM_AT, &connect_id, sizeof connect_id);
    uint32_t checksum = net_checksum(datagram, size);
    memcpy(datagram + LONE_STATE_CHECKSUM_AT, &checksum, sizeof checksum);
}

/* The counts begin at zero. The peer has no channels left if the same datagram also closed it. */
Shortcut shortcut_open(const ENetPeer *peer) {
    return (Shortcut){.connect_id = peer->connectID,
                      .last = {.peer = peer->outgoingPeerID, .session = peer->outgoingSessionID}};
}

void shortcut_leave_to_enet(Shortcut *shortcut, ENetPeer *peer, const uint8_t *packet,
                            size_t size) {
    if (peer->state == ENET_PEER_STATE_CONNECTED) {
        ENetChannel *channel = &peer->channels[CHANNEL_STATE];
        channel->outgoingUnreliableSequenceNumber = shortcut->last.unreliable_number;
        net_peer_send(peer, CHANNEL_STATE, packet, size);
        shortcut->last.reliable_number = channel->outgoingReliableSequenceNumber;
        shortcut->last.unreliable_number = channel->outgoingUnreliableSequenceNumber;
    }
}

bool shortcut_accepts(Shortcut *shortcut, const UdpDatagram *datagram) {
    uint8_t copy[DATAGRAM_MAX];
    CHECK(datagram->size <= sizeof copy);
    memcpy(copy, datagram->bytes, datagram->size);
    write_checksum(copy, datagram->size, shortcut->connect_id);
    uint32_t order = lone_state_order(copy);
    if (memcmp(copy, datagram->bytes, LONE_STATE_HEADER_SIZE) != 0 ||
        (int32_t)(order - shortcut->last_input) <= 0) {
        return false;
    }
    shortcut->last_input = order;
    return true;
}

bool shortcut_queue(Shortcut *shortcut, ShortcutQueue *queue, const UdpPath *path,
                    const uint8_t *packet, size_t size) {
    CHECK(size <= PACKET_MAX);

    /* When its count is full, ENet sends one packet reliably and begins the count again. */
    if (shortcut->last.unreliable_number == UINT16_MAX) {
        return false;
    }
    const Label label = {path, LONE_STATE_HEADER_SIZE + size};
    uint32_t end = queue->size + (uint32_t)(sizeof label + label.size);
    queue->bytes = memory_reserve(queue->bytes, &queue->capacity, end, 1);
    memcpy(queue->bytes + queue->size, &label, sizeof label);
    uint8_t *datagram = queue->bytes + queue->size + sizeof label;
    shortcut->last.unreliable_number++;
    shortcut->last.size = (uint16_t)size;
    lone_state_write_header(shortcut->last, datagram);
    memcpy(datagram + LONE_STATE_HEADER_SIZE, packet, size);
    write_checksum(datagram, label.size, shortcut->connect_id);
    queue->size = end;
    return true;
}

void shortcut_send(ShortcutQueue *queue, UdpPort *port) {
    for (size_t at = 0; at < queue->size;) {
        Label label;
        memcpy(&label, queue->bytes + at, sizeof label);
        at += sizeof label;
        udp_port_send(port, label.path, &(struct iovec){queue->bytes + at, label.size}, 1);
        at += label.size;
    }
    queue->size = 0;
}

void shortcut_free(ShortcutQueue *queue) {
    free(queue->bytes);
}
