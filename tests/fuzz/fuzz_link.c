/* A real link on a loopback port of its own, with ENet behind the guards. Datagrams come from
   a stranger, who may go on to connect, or from a connected peer. Checksums and cookies are filled
   in here. */
#include <string.h>

#include "proto/io/enet_host.h"
#include "server/link/enet/enet_link.h"
#include "tests/fuzz/fuzz.h"

/* Only a datagram with no time in its header can take the shortcut round ENet. */
typedef enum Action { STRAY, WITH_COOKIE, IN_SESSION, UNTIMED, AFTER_CONNECT, STEP_COUNT } Action;

enum { HEADER_SIZE = sizeof(ENetProtocolHeader), CHECKSUM_SIZE = 4, COOKIE_SIZE = 4, SLOTS = 2 };
enum { TIMED = ENET_PROTOCOL_HEADER_FLAG_SENT_TIME, NO_CHANNEL = 0xFF };
enum { GOODBYE = 0xFF }; /* a packet that begins with this has its connection closed */

typedef struct Harness {
    UdpPort *port;
    PeerTable *table;
    uint32_t peer_cookie, stranger_cookie;
    ENetHost *peer_host, *stranger;
    ENetPeer *peer;
    ENetProtocolVerifyConnect answer; /* to the stranger's last connect */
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
    if (packet[0] == GOODBYE) {
        peer_table_close(((Harness *)link)->table, peer);
    }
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
static void send_commands(const Harness *link, const ENetHost *host, uint16_t slot_and_flags,
                          uint32_t id, Bytes commands) {
    uint8_t bytes[HEADER_SIZE + CHECKSUM_SIZE + DATAGRAM_MAX];
    ENetProtocolHeader header = {.peerID = htons(slot_and_flags)};
    size_t header_size = (slot_and_flags & TIMED) != 0 ? sizeof header : sizeof header.peerID;
    ENetBuffer whole = {.data = bytes, .dataLength = header_size + CHECKSUM_SIZE + commands.size};
    memcpy(bytes, &header, header_size);
    memcpy(bytes + header_size, &id, CHECKSUM_SIZE);
    memcpy(bytes + header_size + CHECKSUM_SIZE, commands.data, commands.size);
    uint32_t checksum = host->checksum(&whole, 1);
    memcpy(bytes + header_size, &checksum, CHECKSUM_SIZE);
    datagram_from_server(bytes, whole.dataLength);
    send_from(link, host, (Bytes){bytes, whole.dataLength});
}

static uint16_t slot_of(uint16_t peer, uint8_t session) {
    return (uint16_t)(peer | session << ENET_PROTOCOL_HEADER_SESSION_SHIFT);
}

static void send_after_connect(Harness *link, Bytes commands) {
    enum { COMMAND_AT = HEADER_SIZE + CHECKSUM_SIZE };
    ENetProtocolVerifyConnect *answer = &link->answer;
    uint8_t bytes[DATAGRAM_MAX];
    for (ssize_t size; (size = recv(link->stranger->socket, bytes, sizeof bytes, 0)) > 0;) {
        if (size == COMMAND_AT + sizeof *answer &&
            (bytes[COMMAND_AT] & ENET_PROTOCOL_COMMAND_MASK) ==
                ENET_PROTOCOL_COMMAND_VERIFY_CONNECT) {
            memcpy(answer, bytes + COMMAND_AT, sizeof *answer);
        }
    }
    uint16_t slot = slot_of(ntohs(answer->outgoingPeerID), answer->outgoingSessionID);
    send_commands(link, link->stranger, slot | TIMED, answer->connectID, commands);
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
        send_commands(link, link->stranger, ENET_PROTOCOL_MAXIMUM_PEER_ID | TIMED, 0,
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
    uint16_t slot = slot_of(link.peer->outgoingPeerID, link.peer->outgoingSessionID);
    for (Pieces pieces = {.rest = input}; pieces_next(&pieces);) {
        Action step = pieces.tag % STEP_COUNT;
        if (step == STRAY || pieces.body.size < COOKIE_SIZE || pieces.body.size > DATAGRAM_MAX) {
            send_stray(&link, pieces.body);
        } else if (step == WITH_COOKIE) {
            send_with_cookie(&link, pieces.body);
        } else if (step == AFTER_CONNECT) {
            send_after_connect(&link, pieces.body);
        } else {
            send_commands(&link, link.peer_host, step == UNTIMED ? slot : slot | TIMED,
                          link.peer->connectID, pieces.body);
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
        const Bytes body = {bytes, enet_protocol_command_size(kind) + payload};
        if (kind == ENET_PROTOCOL_COMMAND_SEND_UNRELIABLE) {
            seed_add_piece(UNTIMED, body);
        }
        seed_add_piece(kind == ENET_PROTOCOL_COMMAND_CONNECT ? WITH_COOKIE : IN_SESSION, body);
        seed_finish();
    }
}

/* The stranger connects, and then acknowledges the answer and leaves in one datagram. */
static void seed_visit(void) {
    const ENetProtocolConnect connect = {.header.command = ENET_PROTOCOL_COMMAND_CONNECT,
                                         .channelCount = htonl(CHANNEL_COUNT)};
    const struct {
        ENetProtocolAcknowledge acknowledge;
        ENetProtocolDisconnect disconnect;
    } rest = {{{ENET_PROTOCOL_COMMAND_ACKNOWLEDGE, NO_CHANNEL, 0}, htons(1), 0},
              {{ENET_PROTOCOL_COMMAND_DISCONNECT, NO_CHANNEL, 0}, 0}};
    seed_add_piece(WITH_COOKIE, (Bytes){(const uint8_t *)&connect, sizeof connect});
    seed_add_piece(AFTER_CONNECT, (Bytes){(const uint8_t *)&rest, sizeof rest});
    seed_finish();
}

/* The input's echo follows the message's, and so leaves through ENet. */
static void seed_message_and_input(void) {
    const struct {
        ENetProtocolSendReliable message;
        uint8_t message_text[2];
        ENetProtocolSendUnreliable input;
        uint8_t input_text[2];
    } both = {
        .message = {{ENET_PROTOCOL_COMMAND_SEND_RELIABLE, CHANNEL_CONTROL, htons(1)}, htons(2)},
        .input = {{ENET_PROTOCOL_COMMAND_SEND_UNRELIABLE, CHANNEL_STATE, 0}, htons(1), htons(2)}};
    seed_add_piece(IN_SESSION, (Bytes){(const uint8_t *)&both, sizeof both});

    /* The next input closes the connection from inside ENet's own reading. */
    const struct {
        ENetProtocolSendUnreliable input;
        uint8_t text[2];
    } last = {{both.input.header, htons(2), htons(2)}, {GOODBYE}};
    seed_add_piece(UNTIMED, (Bytes){(const uint8_t *)&last, sizeof last});
    seed_finish();
}

void fuzz_write_seeds(void) {
    seed_commands();
    seed_message_and_input();
    seed_visit();
    A2sPacket packet;
    a2s_write_request(&packet, (A2sRequest){A2S_ASK_INFO, 7});
    seed_add_piece(STRAY, (Bytes){packet.bytes, packet.size});
    seed_add_piece(WITH_COOKIE, (Bytes){packet.bytes, packet.size});
    knock_write((Knock){KNOCK_ASK, LINK_VERSION, 7, 0}, packet.bytes);
    seed_add_piece(STRAY, (Bytes){packet.bytes, KNOCK_SIZE});
    seed_finish();
}
