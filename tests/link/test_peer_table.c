/* The peer table, with two mock links. */
#include "proto/io/address.h"
#include "server/link/peer_table.h"
#include "tests/unit.h"

typedef struct MockLink {
    ServerLink base;
    uint32_t sent, closed, last_slot, flushes;
    Microseconds due;
    bool busy, destroyed;
} MockLink;

static PeerTable *table;
static MockLink red, blue;
static struct {
    uint32_t connected, received, lost;
    PeerId peer;
    PeerAddress address;
    Microseconds time;
} heard;

static void mock_send(ServerLink *link, uint32_t slot, Channel channel, const uint8_t *packet,
                      size_t size) {
    (void)channel, (void)packet, (void)size;
    ((MockLink *)link)->sent++;
    ((MockLink *)link)->last_slot = slot;
}

static void mock_close(ServerLink *link, uint32_t slot) {
    ((MockLink *)link)->closed++;
    ((MockLink *)link)->last_slot = slot;
}

static uint32_t mock_ping(const ServerLink *link, uint32_t slot) {
    return slot + (link == &red.base ? 100 : 200);
}

static Microseconds mock_service(ServerLink *link) {
    return ((MockLink *)link)->due;
}

static void mock_flush(ServerLink *link) {
    ((MockLink *)link)->flushes++;
}

static bool mock_is_idle(const ServerLink *link) {
    return !((const MockLink *)link)->busy;
}

static void mock_count(const ServerLink *link, LinkCounters *sum) {
    sum->datagrams_out += ((const MockLink *)link)->sent;
}

static void mock_destroy(ServerLink *link) {
    ((MockLink *)link)->destroyed = true;
}

static const ServerLinkKind RED = {"red",      mock_send,    mock_close, mock_ping,   mock_service,
                                   mock_flush, mock_is_idle, mock_count, mock_destroy};
static const ServerLinkKind BLUE = {"blue",     mock_send,    mock_close, mock_ping,   mock_service,
                                    mock_flush, mock_is_idle, mock_count, mock_destroy};

static void on_connected(void *context, PeerId peer, PeerAddress address, Microseconds now) {
    (void)context, (void)now;
    heard.connected++;
    heard.peer = peer;
    heard.address = address;
}

static void on_received(void *context, PeerId peer, Channel channel, const uint8_t *packet,
                        size_t size, Microseconds arrived_at) {
    (void)context, (void)channel, (void)packet, (void)size;
    heard.received++;
    heard.peer = peer;
    heard.time = arrived_at;
}

static void on_lost(void *context, PeerId peer, Microseconds now) {
    (void)context, (void)now;
    heard.lost++;
    heard.peer = peer;
}

static int set_up(void **state) {
    (void)state;
    memset(&heard, 0, sizeof heard);
    red = (MockLink){.base = {.kind = &RED}};
    blue = (MockLink){.base = {.kind = &BLUE}};
    table = peer_table_create((LinkLimits){.slots = UINT32_MAX},
                              (PeerHooks){NULL, on_connected, on_received, on_lost});
    peer_table_add_link(table, &red.base);
    peer_table_add_link(table, &blue.base);
    return 0;
}

static int tear_down(void **state) {
    (void)state;
    peer_table_destroy(table);
    return !red.destroyed || !blue.destroyed;
}

static PeerVerdict reserve(MockLink *link, uint32_t slot, const char *from, PeerId *peer) {
    PeerAddress address;
    assert_true(peer_address_parse(from, &address));
    return peer_table_reserve(table, &link->base, slot, address, peer);
}

static PeerId join(MockLink *link, uint32_t slot, const char *from) {
    PeerId peer;
    assert_int_equal(reserve(link, slot, from, &peer), PEER_RESERVED);
    peer_table_open(table, peer, 0);
    return peer;
}

static void send_to(PeerId peer) {
    peer_table_send(table, peer, CHANNEL_STATE, (const uint8_t *)"x", 1);
}

TEST(the_same_slot_of_two_links_is_two_peers) {
    assert_int_equal(join(&red, 7, "192.0.2.1"), 0);
    assert_int_equal(join(&blue, 7, "2001:db8::1"), 1);
    char text[ADDRESS_TEXT_SIZE];
    assert_string_equal(peer_address_format(heard.address, text), "2001:db8::1");
    send_to(1);
    assert_true(red.sent == 0 && blue.sent == 1 && blue.last_slot == 7);
    assert_int_equal(peer_table_ping_ms(table, 0), 107);
    assert_int_equal(peer_table_ping_ms(table, 1), 207);
    assert_string_equal(peer_table_link_name(table, 0), "red");
    assert_string_equal(peer_table_link_name(table, 1), "blue");
    peer_table_deliver(table, 0, CHANNEL_STATE, (const uint8_t *)"x", 1, 55);
    assert_true(heard.received == 1 && heard.peer == 0 && heard.time == 55);
}

TEST(a_lost_peers_number_goes_to_the_next_of_any_link) {
    join(&red, 0, "192.0.2.1");
    join(&red, 1, "192.0.2.1");
    peer_table_release(table, 0, 0);
    assert_true(heard.lost == 1 && heard.peer == 0);
    send_to(0);
    assert_string_equal(peer_table_link_name(table, 0), "");
    assert_int_equal(join(&blue, 5, "192.0.2.1"), 0);
    send_to(0);
    assert_true(red.sent == 0 && blue.sent == 1);
}

TEST(a_closed_peer_is_silent_and_keeps_its_number_until_its_link_is_done) {
    PeerId peer = join(&blue, 3, "192.0.2.1");
    peer_table_close(table, peer);
    peer_table_close(table, peer);
    send_to(peer);
    peer_table_deliver(table, peer, CHANNEL_STATE, (const uint8_t *)"x", 1, 0);
    assert_true(blue.closed == 1 && blue.last_slot == 3 && blue.sent == 0 && heard.received == 0);
    assert_int_equal(join(&red, 0, "192.0.2.1"), 1);
    peer_table_release(table, peer, 0);
    assert_int_equal(heard.lost, 0);
    assert_int_equal(join(&red, 1, "192.0.2.1"), peer);
}

TEST(a_handshake_takes_a_place_and_the_host_never_hears_of_it) {
    peer_table_set_limits(table, (LinkLimits){.slots = 1});
    PeerId peer;
    PeerId other;
    assert_int_equal(reserve(&red, 0, "192.0.2.1", &peer), PEER_RESERVED);
    assert_int_equal(reserve(&blue, 0, "192.0.2.2", &other), PEER_TABLE_FULL);
    peer_table_release(table, peer, 0);
    assert_int_equal(heard.connected + heard.lost, 0);
    join(&blue, 0, "192.0.2.2");
}

TEST(the_table_ends_at_its_last_number_whatever_the_limit) {
    for (PeerId i = 0; i < PEERS_MAX; i++) {
        assert_int_equal(join(i % 2 == 0 ? &red : &blue, i / 2, "192.0.2.1"), i);
    }
    PeerId peer;
    assert_int_equal(reserve(&red, 0, "192.0.2.2", &peer), PEER_TABLE_FULL);
    peer_table_release(table, PEERS_MAX - 1, 0);
    assert_int_equal(join(&red, 0, "192.0.2.2"), PEERS_MAX - 1);
}

TEST(links_share_the_limit_of_an_address_and_of_an_ipv6_household) {
    peer_table_set_limits(table, (LinkLimits){.slots = 100, .slots_per_address = 2});
    PeerId peer;
    join(&red, 0, "192.0.2.1");
    PeerId second = join(&blue, 0, "::ffff:192.0.2.1");
    assert_int_equal(reserve(&red, 1, "192.0.2.1", &peer), PEER_ADDRESS_FULL);
    join(&red, 1, "192.0.2.2");
    peer_table_release(table, second, 0);
    join(&red, 2, "192.0.2.1");

    join(&red, 3, "2001:db8:0:1::1");
    join(&blue, 1, "2001:db8:0:1::2");
    assert_int_equal(reserve(&blue, 2, "2001:db8:0:1:ffff::3", &peer), PEER_ADDRESS_FULL);
    join(&blue, 2, "2001:db8:0:2::1");
}

TEST(every_link_is_serviced_flushed_and_counted) {
    red.due = 9;
    blue.due = 5;
    assert_int_equal(peer_table_service(table), 5);
    blue.due = UINT64_MAX;
    assert_int_equal(peer_table_service(table), 9);
    peer_table_flush(table);
    assert_true(red.flushes == 1 && blue.flushes == 1);
    assert_true(peer_table_is_idle(table));
    blue.busy = true;
    assert_false(peer_table_is_idle(table));
    red.sent = 2;
    blue.sent = 3;
    assert_int_equal(peer_table_counters(table, NULL).datagrams_out, 5);
    assert_int_equal(peer_table_counters(table, "blue").datagrams_out, 3);
}

#define TABLE_TEST(name) cmocka_unit_test_setup_teardown(name, set_up, tear_down)

int main(void) {
    const struct CMUnitTest tests[] = {
        TABLE_TEST(the_same_slot_of_two_links_is_two_peers),
        TABLE_TEST(a_lost_peers_number_goes_to_the_next_of_any_link),
        TABLE_TEST(a_closed_peer_is_silent_and_keeps_its_number_until_its_link_is_done),
        TABLE_TEST(a_handshake_takes_a_place_and_the_host_never_hears_of_it),
        TABLE_TEST(the_table_ends_at_its_last_number_whatever_the_limit),
        TABLE_TEST(links_share_the_limit_of_an_address_and_of_an_ipv6_household),
        TABLE_TEST(every_link_is_serviced_flushed_and_counted),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
