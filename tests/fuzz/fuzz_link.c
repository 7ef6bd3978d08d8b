/* A real listener on a loopback port of its own, with ENet behind the guards. Datagrams come from
   a stranger, or from a connected peer, whose checksum and cookie are filled in here. */
#include <string.h>

#include "os/clock.h"
#include "server/link/listener_state.h"
#include "tests/fuzz/fuzz.h"

typedef enum Step { STRAY, WITH_COOKIE, IN_SESSION, STEP_COUNT } Step;

enum { HEADER_SIZE = sizeof(ENetProtocolHeader), CHECKSUM_SIZE = 4, COOKIE_SIZE = 4 };

typedef struct Link {
    Listener *listener;
    ENetHost *peer_host, *stranger;
    ENetPeer *peer;
    bool connected;
} Link;

static void on_connected(void *link, uint32_t peer, NetAddress address, Microseconds now) {
    (void)peer, (void)address, (void)now;
    ((Link *)link)->connected = true;
}

static void on_received(void *link, uint32_t peer, Channel channel, const uint8_t *packet,
                        size_t size, Microseconds now) {
    (void)now;
    CHECK(channel < CHANNEL_COUNT && size > 0 && size <= CLIENT_PACKET_MAX);
    listener_send(((Link *)link)->listener, peer, channel, packet, size);
}

static void on_lost(void *link, uint32_t peer, Microseconds now) {
    (void)link, (void)peer, (void)now;
}

static void on_question(void *link, A2sKind question, A2sPacket *answer) {
    (void)link, (void)question;
    a2s_write_info(answer, &(ServerInfo){.name = "A name that makes the answer the longer one"});
}

static NetAddress address_of(const ENetHost *host) {
    return (NetAddress){host->address.host, host->address.port};
}

static uint32_t cookie_for(const Link *link, const ENetHost *host) {
    return gate_cookie(&link->listener->gate, address_of(host), clock_now());
}

static void link_open(Link *link) {
    const NetAddress loopback = {htonl(INADDR_LOOPBACK), 0};
    ListenerHooks hooks = {link, on_connected, on_received, on_lost, on_question};
    Error error;
    link->listener = listener_create(loopback, (ListenerLimits){2, 2, true}, hooks, &error);
    link->peer_host = link_host_create(&loopback, 1, NULL, NULL);
    link->stranger = link_host_create(&loopback, 1, NULL, NULL);
    CHECK(link->listener != NULL && link->peer_host != NULL && link->stranger != NULL);
    ENetAddress server = link_address(listener_address(link->listener));
    link->peer = enet_host_connect(link->peer_host, &server, CHANNEL_COUNT,
                                   cookie_for(link, link->peer_host));
    while (!link->connected) {
        ENetEvent event;
        enet_host_service(link->peer_host, &event, 0);
        listener_service(link->listener);
    }
}

static void link_close(Link *link) {
    enet_host_destroy(link->stranger);
    enet_host_destroy(link->peer_host);
    listener_destroy(link->listener);
}

static void send_from(const Link *link, const ENetHost *host, Bytes datagram) {
    link_send_datagram(host->socket, listener_address(link->listener), datagram.data,
                       datagram.size);
    listener_service(link->listener);
}

/* The commands go behind a header and a checksum that ENet accepts. */
static void send_commands(const Link *link, const ENetHost *host, uint16_t slot, uint32_t id,
                          Bytes commands) {
    uint8_t bytes[HEADER_SIZE + CHECKSUM_SIZE + DATAGRAM_MAX];
    ENetProtocolHeader header = {.peerID = htons(slot | ENET_PROTOCOL_HEADER_FLAG_SENT_TIME)};
    ENetBuffer whole = {.data = bytes, .dataLength = HEADER_SIZE + CHECKSUM_SIZE + commands.size};
    memcpy(bytes, &header, HEADER_SIZE);
    memcpy(bytes + HEADER_SIZE, &id, CHECKSUM_SIZE);
    memcpy(bytes + HEADER_SIZE + CHECKSUM_SIZE, commands.data, commands.size);
    uint32_t checksum = host->checksum(&whole, 1);
    memcpy(bytes + HEADER_SIZE, &checksum, CHECKSUM_SIZE);
    datagram_from_server(bytes, whole.dataLength);
    send_from(link, host, (Bytes){bytes, whole.dataLength});
}

/* A query and a connect both end with the cookie, in opposite byte orders. */
static void send_with_cookie(const Link *link, Bytes body) {
    uint8_t bytes[DATAGRAM_MAX];
    bool is_query = datagram_is_marked(body.data, body.size);
    uint32_t cookie = cookie_for(link, link->peer_host);
    cookie = is_query ? htole32(cookie) : htonl(cookie_for(link, link->stranger));
    memcpy(bytes, body.data, body.size);
    memcpy(bytes + body.size - COOKIE_SIZE, &cookie, COOKIE_SIZE);
    if (is_query) {
        send_from(link, link->peer_host, (Bytes){bytes, body.size});
    } else {
        send_commands(link, link->stranger, ENET_PROTOCOL_MAXIMUM_PEER_ID, 0,
                      (Bytes){bytes, body.size});
    }
}

static void send_stray(const Link *link, Bytes datagram) {
    datagram_from_client(datagram.data, datagram.size);
    datagram_from_server(datagram.data, datagram.size);
    send_from(link, link->stranger, datagram);
}

void fuzz_one(Bytes input) {
    Link link = {0};
    link_open(&link);
    uint16_t slot = (uint16_t)(link.peer->outgoingPeerID |
                               link.peer->outgoingSessionID << ENET_PROTOCOL_HEADER_SESSION_SHIFT);
    for (Pieces pieces = {.rest = input}; pieces_next(&pieces);) {
        Step step = pieces.tag % STEP_COUNT;
        if (step == STRAY || pieces.body.size < COOKIE_SIZE || pieces.body.size > DATAGRAM_MAX) {
            send_stray(&link, pieces.body);
        } else if (step == WITH_COOKIE) {
            send_with_cookie(&link, pieces.body);
        } else {
            send_commands(&link, link.peer_host, slot, link.peer->connectID, pieces.body);
        }
    }
    CHECK(listener_counters(link.listener).connections <= link.listener->limits.slots);
    link_close(&link);
}

static void seed_commands(void) {
    for (uint8_t kind = 1; kind < (uint8_t)ENET_PROTOCOL_COMMAND_COUNT; kind++) {
        uint8_t bytes[sizeof(ENetProtocol) + 1] = {0};
        ENetProtocol command = {
            .header = {kind | ENET_PROTOCOL_COMMAND_FLAG_ACKNOWLEDGE, CHANNEL_CONTROL, htons(1)}};
        size_t payload = 0;
        if (kind == ENET_PROTOCOL_COMMAND_SEND_RELIABLE) {
            command.sendReliable.dataLength = htons(++payload);
        } else if (kind == ENET_PROTOCOL_COMMAND_SEND_UNRELIABLE) {
            command.sendUnreliable =
                (ENetProtocolSendUnreliable){{kind, CHANNEL_STATE, 0}, htons(1), htons(++payload)};
        } else if (kind == ENET_PROTOCOL_COMMAND_CONNECT) {
            command.connect.channelCount = htonl(CHANNEL_COUNT);
        }
        memcpy(bytes, &command, sizeof command);
        seed_add_piece(kind == ENET_PROTOCOL_COMMAND_CONNECT ? WITH_COOKIE : IN_SESSION,
                       (Bytes){bytes, enet_protocol_command_size(kind) + payload});
        seed_finish();
    }
}

void fuzz_write_seeds(void) {
    seed_commands();
    A2sPacket packet;
    a2s_write_request(&packet, (A2sRequest){A2S_ASK_INFO, 7});
    seed_add_piece(STRAY, (Bytes){packet.bytes, packet.size});
    seed_add_piece(WITH_COOKIE, (Bytes){packet.bytes, packet.size});
    knock_write((Knock){KNOCK_ASK, LINK_VERSION, 7, 0}, packet.bytes);
    seed_add_piece(STRAY, (Bytes){packet.bytes, KNOCK_SIZE});
    seed_finish();
}
