#include "proto/io/enet_host.h"

#include <sodium.h>

#include "base/check.h"
#include "os/clock.h"
#include "proto/io/pool.h"

enum {
    PING_INTERVAL_MS = 1000,
    TIMEOUT_MIN_MS = 15000,
    TIMEOUT_MAX_MS = 20000,
    THROTTLE_INTERVAL_MS = 5000,
    THROTTLE_ACCELERATION = 2,
    WAITING_BYTES_MAX = 256 * 1024,
    WAITING_COMMANDS_MAX = 512,
};

ENetHost *link_host_create(const NetAddress *bind, size_t slots, ENetInterceptCallback intercept,
                           void *owner) {
    const ENetCallbacks memory = {.malloc = pool_take, .free = pool_give};
    CHECK(sodium_init() >= 0 && enet_initialize_with_callbacks(ENET_VERSION, &memory) == 0);
    ENetAddress address = link_address(bind != NULL ? *bind : (NetAddress){0});
    ENetHost *host = enet_host_create(bind != NULL ? &address : NULL, slots, CHANNEL_COUNT, 0, 0);
    if (host == NULL) {
        return NULL;
    }
    /* The checksum mixes in the connection's id, so a stranger cannot forge a disconnect, as long
       as that id does not come from the time of day. */
    host->checksum = enet_crc32;
    host->randomSeed = randombytes_random();
    host->maximumPacketSize = SERVER_CONTROL_MAX + SEAL_RESERVE;
    host->maximumWaitingData = WAITING_BYTES_MAX;
    host->intercept = intercept;
    host->peers[0].data = owner;
    return host;
}

void link_tune(ENetPeer *peer) {
    peer->mtu = LINK_MTU;
    enet_peer_ping_interval(peer, PING_INTERVAL_MS);
    enet_peer_timeout(peer, 0, TIMEOUT_MIN_MS, TIMEOUT_MAX_MS);

    /* With any deceleration, ENet discards snapshots whenever the round trip grows. */
    enet_peer_throttle_configure(peer, THROTTLE_INTERVAL_MS, THROTTLE_ACCELERATION, 0);
}

ENetPacket *link_send(ENetPeer *peer, Channel channel, const uint8_t *bytes, size_t size) {
    /* A larger one would silently become reliable fragments. */
    CHECK(channel == CHANNEL_CONTROL || size <= PACKET_MAX);
    enet_uint32 flags = channel == CHANNEL_CONTROL ? ENET_PACKET_FLAG_RELIABLE : 0;
    ENetPacket *packet = enet_packet_create(bytes, size, flags);
    if (enet_peer_send(peer, (enet_uint8)channel, packet) != 0) {
        enet_packet_destroy(packet);
        return NULL;
    }
    return packet;
}

void link_send_datagram(ENetSocket socket, NetAddress to, const uint8_t *bytes, size_t size) {
    const ENetAddress address = link_address(to);
    const ENetBuffer buffer = {.data = (void *)bytes, .dataLength = size};
    enet_socket_send(socket, &address, &buffer, 1);
}

void link_send_knock(ENetSocket socket, NetAddress to, Knock knock) {
    uint8_t bytes[KNOCK_SIZE];
    knock.version = LINK_VERSION;
    knock_write(knock, bytes);
    link_send_datagram(socket, to, bytes, sizeof bytes);
}

static size_t list_size(ENetList *list) {
    return enet_list_empty(list) ? 0 : enet_list_size(list);
}

bool link_is_clogged(ENetPeer *peer) {
    if (peer->totalWaitingData <= WAITING_COMMANDS_MAX) {
        return false; /* each holds at least a byte */
    }
    size_t waiting = 0;
    for (size_t i = 0; i < peer->channelCount; i++) {
        waiting += list_size(&peer->channels[i].incomingReliableCommands);
        waiting += list_size(&peer->channels[i].incomingUnreliableCommands);
    }
    return waiting > WAITING_COMMANDS_MAX;
}

bool link_is_silent(const ENetPeer *peer, Microseconds heard, Microseconds now) {
    enet_uint32 since_acknowledged_ms = enet_time_get() - peer->lastReceiveTime;
    return now > heard + LINK_SILENCE_MAX && MILLISECONDS(since_acknowledged_ms) > LINK_SILENCE_MAX;
}

/* Takes the place of ENet's own, which reads the wall clock and drops peers when that jumps. */
enet_uint32 enet_time_get(void) {
    return (enet_uint32)(clock_now() / 1000);
}
