/* What a browser may send to the web port once libmicrohttpd has read its request: frames, in
   pieces, and the values of the headers that the server parses itself. */
#include <stdlib.h>
#include <sys/socket.h>
#include <unistd.h>

#include "os/clock.h"
#include "proto/io/address.h"
#include "server/link/websocket/websocket_link.h"
#include "tests/fuzz/fuzz.h"

enum { SEND_BYTES, READ_BYTES, SKIP_TIME, CLOSE_PEER, HEADER_VALUE, TAG_COUNT };

static PeerTable *table;
static bool is_open;

static void on_connected(void *context, PeerId peer, PeerAddress address, Microseconds now) {
    (void)context, (void)peer, (void)address, (void)now;
    is_open = true;
}

static void echo(void *context, PeerId peer, Channel channel, const uint8_t *packet, size_t size,
                 Microseconds arrived_at) {
    (void)context;
    CHECK(is_open && channel < CHANNEL_COUNT && size > 0 && size <= CLIENT_PACKET_MAX);
    CHECK(arrived_at <= clock_now());
    peer_table_send(table, peer, channel, packet, size);
}

static void on_lost(void *context, PeerId peer, Microseconds now) {
    (void)context, (void)peer, (void)now;
    CHECK(is_open);
    is_open = false;
}

static void read_as_headers(Bytes bytes) {
    char *text = bytes_to_text(bytes);
    websocket_accept_key(text, (char[WEBSOCKET_ACCEPT_SIZE]){0});
    AddressRanges proxies;
    Error error;
    address_ranges_parse(text, &proxies, &error);
    CHECK(address_ranges_parse("10.0.0.0/8", &proxies, &error));
    Forwarding trail = {.proxies = &proxies};
    forwarding_add(&trail, text);
    PeerAddress stranger = peer_address_from_ipv4(0x01010101);
    CHECK(peer_address_equal(forwarding_client(&trail, stranger), stranger));

    /* Nothing that a client writes outweighs what the proxy appends. */
    forwarding_add(&trail, "1.1.1.1");
    CHECK(peer_address_equal(forwarding_client(&trail, proxies.ranges[0].first), stranger));
    free(text);
}

void fuzz_one(Bytes input) {
    table =
        peer_table_create((LinkLimits){.slots = 1}, (PeerHooks){NULL, on_connected, echo, on_lost});
    Error error;
    int ends[2];
    CHECK(socketpair(AF_UNIX, SOCK_STREAM | SOCK_NONBLOCK, 0, ends) == 0);
    websocket_link_adopt(websocket_link_create(table, &error), ends[0], (PeerAddress){{1}}, NULL,
                         0);
    for (Pieces pieces = {.rest = input}; pieces_next(&pieces);) {
        uint8_t bytes[4096];
        switch (pieces.tag % TAG_COUNT) {
        case SEND_BYTES:
            send(ends[1], pieces.body.data, pieces.body.size, MSG_NOSIGNAL);
            break;
        case READ_BYTES:
            recv(ends[1], bytes, sizeof bytes, 0);
            break;
        case SKIP_TIME:
            clock_skip(MILLISECONDS(2 * bytes_at(pieces.body, 0)));
            break;
        case CLOSE_PEER:
            peer_table_close(table, 0);
            is_open = false;
            break;
        default:
            read_as_headers(pieces.body);
        }
        peer_table_service(table);
        peer_table_flush(table);
    }
    close(ends[1]);
    peer_table_destroy(table);
}

void fuzz_write_seeds(void) {
    static const uint8_t FRAMES[][10] = {
        {0x82, 0x84, 0, 0, 0, 0, 0, 'a', 'b', 'c'},   {0x02, 0x84, 1, 2, 3, 4, 0, 2, 2, 2},
        {0x89, 0x84, 0, 0, 0, 0, 'p', 'i', 'n', 'g'}, {0x80, 0x84, 0, 0, 0, 0, 1, 2, 3, 4},
        {0x88, 0x84, 0, 0, 0, 0, 3, 232, 'o', 'k'},
    };
    for (size_t i = 0; i < COUNT_OF(FRAMES); i++) {
        seed_add_piece(SEND_BYTES, (Bytes){FRAMES[i], sizeof FRAMES[i]});
        seed_add_byte_piece(SKIP_TIME, 255);
        seed_add_byte_piece(READ_BYTES, 0);
    }
    seed_finish();
    seed_add_piece(HEADER_VALUE, bytes_of_text("192.0.2.1:80, [2001:db8::1]:443, 10.0.0.0/8"));
    seed_add_piece(HEADER_VALUE, bytes_of_text("dGhlIHNhbXBsZSBub25jZQ=="));
    seed_add_byte_piece(CLOSE_PEER, 0);
    seed_finish();
}
