#include "base/check.h"
#include "proto/io/address.h"
#include "server/link/enet/gate.h"
#include "tests/unit.h"

static const char *normal_form(const char *text) {
    static char formatted[INVITE_TEXT_SIZE];
    Invite invite;
    Error error;
    return invite_parse(text, &invite, &error) ? invite_format(&invite, formatted) : NULL;
}

TEST(an_invite_reads_as_it_was_pasted) {
    assert_string_equal(normal_form("den.example"), "den.example:7287");
    assert_string_equal(normal_form(" 192.0.2.1:9\r\n"), "192.0.2.1:9");
    assert_string_equal(normal_form("a/00112233445566778899AABBCCDDEEFF"),
                        "a:7287/00112233445566778899aabbccddeeff");
    assert_string_equal(normal_form("a:+080"), "a:80");
}

TEST(a_broken_invite_is_refused) {
    static const char *const texts[] = {"",    ":1", "a:",  "a:0",      "a:65536",
                                        "a b", "a/", "::1", "a:1/0011", "udp://a:1"};
    for (size_t i = 0; i < COUNT_OF(texts); i++) {
        assert_null(normal_form(texts[i]));
    }
}

TEST(the_any_address_means_this_machine) {
    NetAddress address;
    Error error;
    char text[ADDRESS_TEXT_SIZE];
    assert_true(invite_resolve(&(Invite){.host = "0.0.0.0", .port = 5}, &address, &error));
    assert_string_equal(net_address_format(address, text), "127.0.0.1:5");
}

TEST(a_peers_address_has_one_spelling) {
    static const char *const pairs[][2] = {{"192.0.2.1", "192.0.2.1"},
                                           {"::FFFF:c000:0201", "192.0.2.1"},
                                           {"2001:0DB8:0:0:0:0:0:1", "2001:db8::1"}};
    PeerAddress address;
    char text[ADDRESS_TEXT_SIZE];
    for (size_t i = 0; i < COUNT_OF(pairs); i++) {
        assert_true(peer_address_parse(pairs[i][0], &address));
        assert_string_equal(peer_address_format(address, text), pairs[i][1]);
    }
    assert_false(peer_address_parse("::", &address));
    assert_false(peer_address_parse("[::1]", &address));
}

#define FROM(ip, port) (&(UdpPath){.remote = peer_address_from_ipv4(ip), .remote_port = (port)})

TEST(a_cookie_is_bound_to_its_address_its_time_and_its_server) {
    Gate gate;
    Gate other;
    gate_init(&gate);
    gate_init(&other);
    const UdpPath *address = FROM(1, 2);
    uint32_t cookie = gate_cookie(&gate, address, SECONDS(109));
    assert_true(gate_accepts(&gate, address, cookie, SECONDS(119)));
    assert_false(gate_accepts(&gate, address, cookie, SECONDS(120)));
    assert_false(gate_accepts(&gate, FROM(1, 3), cookie, SECONDS(109)));
    assert_false(gate_accepts(&gate, FROM(2, 2), cookie, SECONDS(109)));
    assert_false(gate_accepts(&other, address, cookie, SECONDS(109)));
}

TEST(an_address_gets_its_share_each_second) {
    Gate gate = {0}; /* a fixed key, so that these two addresses never share a bucket */
    assert_true(gate_allows(&gate, GATE_QUERIES, peer_address_from_ipv4(1), 1, SECONDS(5)));
    assert_false(
        gate_allows(&gate, GATE_QUERIES, peer_address_from_ipv4(1), 1, SECONDS(5) + 999999));
    assert_true(gate_allows(&gate, GATE_QUERIES, peer_address_from_ipv4(2), 1, SECONDS(5)));
    assert_true(gate_allows(&gate, GATE_CONNECTS, peer_address_from_ipv4(1), 1, SECONDS(5)));
    assert_true(gate_allows(&gate, GATE_QUERIES, peer_address_from_ipv4(1), 1, SECONDS(6)));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_invite_reads_as_it_was_pasted),
        cmocka_unit_test(a_broken_invite_is_refused),
        cmocka_unit_test(the_any_address_means_this_machine),
        cmocka_unit_test(a_peers_address_has_one_spelling),
        cmocka_unit_test(a_cookie_is_bound_to_its_address_its_time_and_its_server),
        cmocka_unit_test(an_address_gets_its_share_each_second),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
