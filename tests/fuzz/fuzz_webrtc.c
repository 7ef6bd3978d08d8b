/* A real WebRTC link on a loopback port of its own. Datagrams come from a stranger, or from a peer
   that has opened, whose SCTP packets get their tag, checksum and seal here. */
#include <string.h>
#include <usrsctp.h>

#include "os/clock.h"
#include "proto/io/enet_host.h"
#include "proto/io/webrtc/association.h"
#include "proto/io/webrtc/stun.h"
#include "server/link/webrtc/webrtc_link.h"
#include "tests/fuzz/fuzz.h"

typedef enum Action { STRAY, CHECKSUMMED, FORGED, SEALED, STEP_COUNT } Action;

enum {
    SLOTS = 2,
    BODY_MAX = 1200,
    STUN_HEADER_SIZE = 20,
    STUN_CHECKSUM_SPAN = 8,
    SCTP_HEADER_SIZE = 12,
    SCTP_CHECKSUM_OFFSET = 8,
    TSN_OFFSET = SCTP_HEADER_SIZE + 4,
    FIRST_TSN_OFFSET = SCTP_HEADER_SIZE + 16,
};

typedef struct Harness {
    UdpPort *port;
    PeerTable *table;
    WebrtcOffer offer;
    ENetSocket peer, stranger;
    Dtls *dtls;
    bool connected;
    uint8_t header[SCTP_HEADER_SIZE]; /* of the peer's last true packet */
    uint32_t first_tsn;
} Harness;

static void on_connected(void *link, PeerId peer, PeerAddress address, Microseconds now) {
    (void)peer, (void)address, (void)now;
    ((Harness *)link)->connected = true;
}

static void on_received(void *link, PeerId peer, Channel channel, const uint8_t *packet,
                        size_t size, Microseconds now) {
    (void)now;
    CHECK(channel < CHANNEL_COUNT && size > 0 && size <= CLIENT_PACKET_MAX);
    peer_table_send(((Harness *)link)->table, peer, channel, packet, size);
}

static void on_lost(void *link, PeerId peer, Microseconds now) {
    (void)link, (void)peer, (void)now;
}

static void send_as_peer(void *context, const uint8_t *bytes, size_t size) {
    const Harness *link = context;
    net_send_datagram(link->peer, udp_port_address(link->port), bytes, size);
}

static void seal_true_packet(void *context, const uint8_t *bytes, size_t size) {
    Harness *link = context;
    if (!link->connected) {
        if (bytes[SCTP_HEADER_SIZE] == SCTP_INITIATION) {
            memcpy(&link->first_tsn, bytes + FIRST_TSN_OFFSET, sizeof link->first_tsn);
        }
        memcpy(link->header, bytes, sizeof link->header);
        dtls_write(link->dtls, bytes, size);
    }
}

/* The peer's own association is then dropped in silence, and the input speaks in its place. */
static void open_peer(Harness *link) {
    link->dtls = dtls_connect(link->offer.fingerprint);
    dtls_set_outlet(link->dtls, (Outlet){link, send_as_peer});
    Association *association = NULL;
    for (; !link->connected; peer_table_service(link->table)) {
        uint8_t datagram[DTLS_MESSAGE_MAX];
        uint8_t message[DTLS_MESSAGE_MAX];
        ssize_t size = recv(link->peer, datagram, sizeof datagram, MSG_DONTWAIT);
        dtls_feed(link->dtls, datagram, size > 0 ? (size_t)size : 0);
        while ((size = dtls_read(link->dtls, message)) > 0) {
            if (association == NULL) {
                association =
                    association_create((Outlet){link, seal_true_packet}, 1 << 16, clock_now());
            }
            association_feed(association, message, (size_t)size);
        }
        dtls_resend(link->dtls);
    }
    association_destroy(association);
}

static void harness_open(Harness *link) {
    Error error;
    link->port = udp_port_create((NetAddress){htonl(INADDR_LOOPBACK), 0}, &error);
    link->table = peer_table_create((LinkLimits){SLOTS, 0, false},
                                    (PeerHooks){link, on_connected, on_received, on_lost});
    EnetLink *enet = enet_link_create(link->table, link->port, (QueryHook){0}, &error);
    CHECK(link->port != NULL && enet != NULL);
    link->offer =
        webrtc_link_offer(webrtc_link_create(link->table, enet, link->port, &error), clock_now());
    link->peer = enet_socket_create(ENET_SOCKET_TYPE_DATAGRAM);
    link->stranger = enet_socket_create(ENET_SOCKET_TYPE_DATAGRAM);
}

static void harness_close(Harness *link) {
    dtls_destroy(link->dtls);
    enet_socket_destroy(link->stranger);
    enet_socket_destroy(link->peer);
    peer_table_destroy(link->table);
    udp_port_destroy(link->port);
}

static void send_stray(const Harness *link, Bytes datagram) {
    StunMessage message;
    if (stun_read(datagram.data, datagram.size, &message)) {
        stun_is_signed_with(&message, link->offer.password);
    }
    dtls_count_records(datagram.data, datagram.size);
    uint32_t connections = peer_table_counters(link->table, NULL).connections;
    net_send_datagram(link->stranger, udp_port_address(link->port), datagram.data, datagram.size);
    peer_table_service(link->table);
    CHECK(peer_table_counters(link->table, NULL).connections <= connections);

    uint8_t reply[UDP_DATAGRAM_MAX];
    size_t replied = 0;
    for (ssize_t size; (size = recv(link->stranger, reply, sizeof reply, MSG_DONTWAIT)) > 0;) {
        replied += (size_t)size;
    }
    CHECK(replied <= datagram.size);
}

/* A STUN message gets its true length, and its checksum at the end. */
static void send_checksummed(const Harness *link, Bytes body) {
    uint8_t bytes[BODY_MAX + STUN_CHECKSUM_SPAN];
    uint16_t length = htons((uint16_t)(body.size + STUN_CHECKSUM_SPAN - STUN_HEADER_SIZE));
    memcpy(bytes, body.data, body.size);
    memcpy(bytes + 2, &length, sizeof length);
    const ENetBuffer whole = {.data = bytes, .dataLength = body.size};
    const uint32_t attribute[] = {htonl(0x80280004), enet_crc32(&whole, 1) ^ htonl(0x5354554E)};
    memcpy(bytes + body.size, attribute, sizeof attribute);
    send_stray(link, (Bytes){bytes, body.size + STUN_CHECKSUM_SPAN});
}

/* The first chunk's sequence number counts from the association's first. */
static void send_sealed(const Harness *link, Bytes chunks) {
    uint8_t bytes[SCTP_HEADER_SIZE + BODY_MAX] = {0};
    memcpy(bytes, link->header, SCTP_CHECKSUM_OFFSET);
    memcpy(bytes + SCTP_HEADER_SIZE, chunks.data, chunks.size);
    uint32_t word;
    memcpy(&word, bytes + TSN_OFFSET, sizeof word);
    word = htonl(ntohl(word) + ntohl(link->first_tsn));
    memcpy(bytes + TSN_OFFSET, &word, sizeof word);
    word = usrsctp_crc32c(bytes, SCTP_HEADER_SIZE + chunks.size);
    memcpy(bytes + SCTP_CHECKSUM_OFFSET, &word, sizeof word);
    dtls_write(link->dtls, bytes, SCTP_HEADER_SIZE + chunks.size);
}

static void send_from_peer(Harness *link, Action step, Bytes body) {
    if (link->dtls == NULL) {
        open_peer(link);
    }
    uint32_t connections = peer_table_counters(link->table, NULL).connections;
    if (step == SEALED) {
        send_sealed(link, body);
    } else {
        send_as_peer(link, body.data, body.size);
    }
    peer_table_service(link->table);
    CHECK(step == SEALED || peer_table_counters(link->table, NULL).connections == connections);
}

void fuzz_one(Bytes input) {
    Harness link = {0};
    harness_open(&link);
    for (Pieces pieces = {.rest = input}; pieces_next(&pieces);) {
        Action step = pieces.tag % STEP_COUNT;
        if (step == STRAY || pieces.body.size > BODY_MAX ||
            (step == CHECKSUMMED && pieces.body.size < STUN_HEADER_SIZE)) {
            send_stray(&link, pieces.body);
        } else if (step == CHECKSUMMED) {
            send_checksummed(&link, pieces.body);
        } else {
            send_from_peer(&link, step, pieces.body);
        }
    }
    harness_close(&link);
}

static void seed_hello(void *unused, const uint8_t *bytes, size_t size) {
    (void)unused;
    seed_add_piece(STRAY, (Bytes){bytes, size});
    seed_add_piece(FORGED, (Bytes){bytes, size});
    seed_finish();
}

void fuzz_write_seeds(void) {
    StunPacket check;
    stun_write_request(&check, (uint8_t[STUN_ID_SIZE]){1}, "0000000012345678:page", "password");
    seed_add_piece(CHECKSUMMED, (Bytes){check.bytes, check.size - STUN_CHECKSUM_SPAN});
    seed_finish();

    uint8_t message[DTLS_MESSAGE_MAX];
    Dtls *dtls = dtls_connect("");
    dtls_set_outlet(dtls, (Outlet){NULL, seed_hello});
    dtls_read(dtls, message);
    dtls_destroy(dtls);

    const uint8_t record[48] = {23, 0xFE, 0xFD, 0, 1, [10] = 40, [12] = 35};
    seed_add_piece(FORGED, (Bytes){record, sizeof record});
    seed_finish();

    const uint8_t kinds[] = {SCTP_DATA,     SCTP_SELECTIVE_ACK,     SCTP_HEARTBEAT_REQUEST,
                             SCTP_SHUTDOWN, SCTP_ABORT_ASSOCIATION, SCTP_FORWARD_CUM_TSN};
    for (size_t i = 0; i < sizeof kinds; i++) {
        const uint8_t control[20] = {SCTP_DATA, 3, 0, 20, [15] = 53};
        const uint8_t next[20] = {kinds[i], 7, 0, 20, [7] = 1, [9] = CHANNEL_STATE, [15] = 53};
        seed_add_piece(SEALED, (Bytes){control, sizeof control});
        seed_add_piece(SEALED, (Bytes){next, sizeof next});
        seed_finish();
    }
}
