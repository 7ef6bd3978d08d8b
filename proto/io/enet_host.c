#include "proto/io/enet_host.h"

#include <asm/socket.h>
#include <enet/time.h>
#include <libdeflate.h>
#include <linux/filter.h>
#include <sodium.h>
#include <string.h>

#include "base/check.h"
#include "os/clock.h"
#include "proto/io/pool.h"

enum {
    TIMEOUT_MIN_MS = 15000,
    TIMEOUT_MAX_MS = 20000,
    THROTTLE_INTERVAL_MS = 5000,
    THROTTLE_ACCELERATION = 2,
    WAITING_BYTES_MAX = 256 * 1024,
    WAITING_COMMANDS_MAX = 512,
    RESEND_MS = 250,
    RESENT_BYTES_MAX = 4 * LINK_MTU,
    CLOCK_SLACK_MS = 2,
    UDP_HEADER_SIZE = 8,
};

/* libdeflate uses the processor's carry-less multiplication, and ENet a table for each byte. */
uint32_t net_checksum(const uint8_t *bytes, size_t size) {
    return ENET_HOST_TO_NET_32(libdeflate_crc32(0, bytes, size));
}

/* ENet's pieces are each too short for the fast method, so they are joined first. */
static enet_uint32 checksum_of_pieces(const ENetBuffer *pieces, size_t count) {
    uint8_t whole[ENET_PROTOCOL_MAXIMUM_MTU + sizeof(enet_uint32)];
    size_t size = 0;
    for (size_t i = 0; i < count; i++) {
        CHECK(pieces[i].dataLength <= sizeof whole - size);
        memcpy(whole + size, pieces[i].data, pieces[i].dataLength);
        size += pieces[i].dataLength;
    }
    return net_checksum(whole, size);
}

ENetHost *net_host_create(const NetAddress *bind, size_t slots, ENetInterceptCallback intercept,
                          void *owner) {
    const ENetCallbacks memory = {.malloc = pool_take, .free = pool_give};
    CHECK(sodium_init() >= 0 && enet_initialize_with_callbacks(ENET_VERSION, &memory) == 0);
    ENetAddress address = net_enet_address(bind != NULL ? *bind : (NetAddress){0});
    ENetHost *host = enet_host_create(bind != NULL ? &address : NULL, slots, CHANNEL_COUNT, 0, 0);
    if (host == NULL) {
        return NULL;
    }
    /* The checksum mixes in the connection's id, so a stranger cannot forge a disconnect, as long
       as that id does not come from the time of day. */
    host->checksum = checksum_of_pieces;
    host->randomSeed = randombytes_random();
    host->maximumPacketSize = SERVER_CONTROL_MAX + SEAL_RESERVE;
    host->maximumWaitingData = WAITING_BYTES_MAX;
    host->intercept = intercept;
    host->peers[0].data = owner;
    return host;
}

void net_peer_tune(ENetPeer *peer) {
    peer->mtu = LINK_MTU;
    enet_peer_ping_interval(peer, LINK_PING_INTERVAL_MS);
    enet_peer_timeout(peer, 0, TIMEOUT_MIN_MS, TIMEOUT_MAX_MS);

    /* With any deceleration, ENet discards snapshots whenever the round trip grows. */
    enet_peer_throttle_configure(peer, THROTTLE_INTERVAL_MS, THROTTLE_ACCELERATION, 0);
}

ENetPacket *net_peer_send(ENetPeer *peer, Channel channel, const uint8_t *bytes, size_t size) {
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

void net_send_datagram(ENetSocket socket, NetAddress to, const uint8_t *bytes, size_t size) {
    const ENetAddress address = net_enet_address(to);
    const ENetBuffer buffer = {.data = (void *)bytes, .dataLength = size};
    enet_socket_send(socket, &address, &buffer, 1);
}

void net_send_knock(ENetSocket socket, NetAddress to, Knock knock) {
    uint8_t bytes[KNOCK_SIZE];
    knock.version = LINK_VERSION;
    knock_write(knock, bytes);
    net_send_datagram(socket, to, bytes, sizeof bytes);
}

void net_peer_limit_backoff(ENetPeer *peer) {
    /* With more than this under way the path may be congested, and backing off is right. */
    if (peer->reliableDataInTransit > RESENT_BYTES_MAX) {
        return;
    }
    bool is_measured = peer->lastReceiveTime != 0;
    enet_uint32 usual_ms = is_measured ? peer->roundTripTime + 4 * peer->roundTripTimeVariance : 0;
    enet_uint32 limit_ms = usual_ms > RESEND_MS ? usual_ms : RESEND_MS;
    ENetList *sent = &peer->sentReliableCommands;
    for (ENetListIterator at = enet_list_begin(sent); at != enet_list_end(sent);
         at = enet_list_next(at)) {
        ENetOutgoingCommand *command = (ENetOutgoingCommand *)at;
        if (command->roundTripTimeout > limit_ms) {
            command->roundTripTimeout = limit_ms;
            peer->nextTimeout = peer->host->serviceTime;
        }
    }
}

static size_t list_size(ENetList *list) {
    return enet_list_empty(list) ? 0 : enet_list_size(list);
}

bool net_peer_is_clogged(ENetPeer *peer) {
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

bool net_peer_is_silent(const ENetPeer *peer, Microseconds heard, Microseconds now) {
    enet_uint32 unanswered_ms =
        ENET_TIME_DIFFERENCE(peer->host->serviceTime, peer->lastReceiveTime);
    return now > heard + LINK_SILENCE_MAX && MILLISECONDS(unanswered_ms) > LINK_SILENCE_MAX;
}

static enet_uint32 monotonic_ms(void) {
    return (enet_uint32)(clock_now() / 1000);
}

/* The two clocks turn to their next millisecond at different moments. Setting ENet's every time
   would often step it back by one, and it ignores an acknowledgement from its own future. */
void net_set_enet_clock(void) {
    enet_uint32 ahead_ms = enet_time_get() - monotonic_ms();
    if (ahead_ms + CLOCK_SLACK_MS > 2 * CLOCK_SLACK_MS) {
        enet_time_set(monotonic_ms());
    }
}

/* The length that a filter sees includes the UDP header. */
void net_filter_datagrams(ENetSocket socket) {
    struct sock_filter steps[] = {
        BPF_STMT(BPF_LD | BPF_W | BPF_LEN, 0),
        BPF_JUMP(BPF_JMP | BPF_JGT | BPF_K, UDP_HEADER_SIZE, 0, 2),
        BPF_JUMP(BPF_JMP | BPF_JGT | BPF_K, UDP_HEADER_SIZE + DATAGRAM_MAX, 1, 0),
        BPF_STMT(BPF_RET | BPF_K, UINT32_MAX),
        BPF_STMT(BPF_RET | BPF_K, 0),
    };
    const struct sock_fprog program = {COUNT_OF(steps), steps};
    setsockopt(socket, SOL_SOCKET, SO_ATTACH_FILTER, &program, sizeof program);
}
