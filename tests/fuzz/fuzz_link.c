/* A real link on a loopback port of its own, with ENet behind the guards. Datagrams come from
   a stranger, or from a connected peer, whose checksum and cookie are filled in here. */
#include <string.h>

#include "proto/io/enet_host.h"
#include "server/link/enet/enet_link.h"
#include "tests/fuzz/fuzz.h"

typedef enum Action { STRAY, WITH_COOKIE, IN_SESSION, STEP_COUNT } Action;

enum { HEADER_SIZE = sizeof(ENetProtocolHeader), CHECKSUM_SIZE = 4, COOKIE_SIZE = 4, SLOTS = 2 };

typedef struct Harness {
    UdpPort *port;
    PeerTable *table;
    uint32_t peer_cookie, stranger_cookie;
    ENetHost *peer_host, *stranger;
    ENetPeer *peer;
    bool connected;
} Harness;

static void on_connected(void *link, uint32_t peer, PeerAddress address, Microseconds now) {
    (void)peer, (void)address, (void)now;
    ((Harness *)link)->connected = true;
}

static void on_received(void *link, uint32_t peer, Channel channel, const uint8_t *packet,
                        size_t size, Microseconds now) {
    (void)now;
    CHECK(channel < CHANNEL_COUNT && size > 0 && size <= CLIENT_PACKET_MAX);
    peer_table_send(((Harness *)link)->table, peer, channel, packet, size);
}

static void on_lost(void *link, uint32_t peer, Microseconds now) {
    (void)link, (void)peer, (void)now;
}

static void on_question(void *link, A2sKind question, A2sPacket *answer) {
    (void)link, (void)question;
    a2s_write_info(answer, &(ServerInfo){.name = "A name that makes the answer the longer one"});
}

static uint32_t knock_for_cookie(const Harness *link, const ENetHost *host) {
    net_send_knock(host->socket, udp_port_address(link->port), (Knock){.kind = KNOCK_ASK});
    uint8_t bytes[KNOCK_SIZE];
    Knock knock;
    while (recv(host->socket, bytes, sizeof bytes, 0) != KNOCK_SIZE) {
        peer_table_service(link->table);
    }
    CHECK(knock_read(bytes, sizeof bytes, &knock));
    return knock.value;
}

static void harness_open(Harness *link) {
    const NetAddress loopback = {htonl(INADDR_LOOPBACK), 0};
    Error error;
    link->port = udp_port_create(loopback, &error);
    link->table = peer_table_create((LinkLimits){SLOTS, SLOTS, true},
                                    (PeerHooks){link, on_connected, on_received, on_lost});
    link->peer_host = net_host_create(&loopback, 1, NULL, NULL);
    link->stranger = net_host_create(&loopback, 1, NULL, NULL);
    CHECK(link->port != NULL && link->peer_host != NULL && link->stranger != NULL);
    CHECK(enet_link_create(link->table, link->port, (QueryHook){link, on_question}, &error) !=
          NULL);
    link->peer_cookie = knock_for_cookie(link, link->peer_host);
    link->stranger_cookie = knock_for_cookie(link, link->stranger);
    ENetAddress server = net_enet_address(udp_port_address(link->port));
    link->peer = enet_host_connect(link->peer_host, &server, CHANNEL_COUNT, link->peer_cookie);
    while (!link->connected) {
        ENetEvent event;
        enet_host_service(link->peer_host, &event, 0);
        peer_table_service(link->table);
    }
}

static void harness_close(Harness *link) {
    enet_host_destroy(link->stranger);
    enet_host_destroy(link->peer_host);
    peer_table_destroy(link->table);
    udp_port_destroy(link->port);
}

static void send_from(const Harness *link, const ENetHost *host, Bytes datagram) {
    net_send_datagram(host->socket, udp_port_address(link->port), datagram.data, datagram.size);
    peer_table_service(link->table);
}

/* The commands go behind a header and a checksum that ENet accepts. */
static void send_commands(const Harness *link, const ENetHost *host, uint16_t slot, uint32_t id,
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
static void send_with_cookie(const Harness *link, Bytes body) {
    uint8_t bytes[DATAGRAM_MAX];
    bool is_query = datagram_is_marked(body.data, body.size);
    uint32_t cookie = is_query ? htole32(link->peer_cookie) : htonl(link->stranger_cookie);
    memcpy(bytes, body.data, body.size);
    memcpy(bytes + body.size - COOKIE_SIZE, &cookie, COOKIE_SIZE);
    if (is_query) {
        send_from(link, link->peer_host, (Bytes){bytes, body.size});
    } else {
        send_commands(link, link->stranger, ENET_PROTOCOL_MAXIMUM_PEER_ID, 0,
                      (Bytes){bytes, body.size});
    }
}

static void send_stray(const Harness *link, Bytes datagram) {
    datagram_from_client(datagram.data, datagram.size);
    datagram_from_server(datagram.data, datagram.size);
    send_from(link, link->stranger, datagram);
}

void fuzz_one(Bytes input) {
    Harness link = {0};
    harness_open(&link);
    uint16_t slot = (uint16_t)(link.peer->outgoingPeerID |
                               link.peer->outgoingSessionID << ENET_PROTOCOL_HEADER_SESSION_SHIFT);
    for (Pieces pieces = {.rest = input}; pieces_next(&pieces);) {
        Action step = pieces.tag % STEP_COUNT;
        if (step == STRAY || pieces.body.size < COOKIE_SIZE || pieces.body.size > DATAGRAM_MAX) {
            send_stray(&link, pieces.body);
        } else if (step == WITH_COOKIE) {
            send_with_cookie(&link, pieces.body);
        } else {
            send_commands(&link, link.peer_host, slot, link.peer->connectID, pieces.body);
        }
    }
    CHECK(peer_table_counters(link.table, NULL).connections <= SLOTS);
    harness_close(&link);
}

static void seed_commands(void) {
    for (uint8_t kind = 1; kind < (uint8_t)ENET_PROTOCOL_COMMAND_COUNT; kind++) {
        uint8_t bytes[sizeof(ENetProtocol) + 1] = {0};
        ENetProtocol command = {
            .header = {kind | ENET_PROTOCOL_COMMAND_FLAG_ACKNOWLEDGE, CHANNEL_CONTROL, htons(1)}};
        uint16_t payload = 0;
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
