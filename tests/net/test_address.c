#include "base/check.h"
#include "proto/io/address.h"
#include "server/link/gate.h"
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

TEST(a_cookie_is_bound_to_its_address_its_time_and_its_server) {
    Gate gate;
    Gate other;
    gate_init(&gate);
    gate_init(&other);
    NetAddress address = {1, 2};
    uint32_t cookie = gate_cookie(&gate, address, SECONDS(109));
    assert_true(gate_accepts(&gate, address, cookie, SECONDS(119)));
    assert_false(gate_accepts(&gate, address, cookie, SECONDS(120)));
    assert_false(gate_accepts(&gate, (NetAddress){1, 3}, cookie, SECONDS(109)));
    assert_false(gate_accepts(&gate, (NetAddress){2, 2}, cookie, SECONDS(109)));
    assert_false(gate_accepts(&other, address, cookie, SECONDS(109)));
}

TEST(an_address_gets_its_share_each_second) {
    Gate gate = {0}; /* a fixed key, so that these two addresses never share a bucket */
    assert_true(gate_allows(&gate, GATE_QUERIES, 1, 1, SECONDS(5)));
    assert_false(gate_allows(&gate, GATE_QUERIES, 1, 1, SECONDS(5) + 999999));
    assert_true(gate_allows(&gate, GATE_QUERIES, 2, 1, SECONDS(5)));
    assert_true(gate_allows(&gate, GATE_CONNECTS, 1, 1, SECONDS(5)));
    assert_true(gate_allows(&gate, GATE_QUERIES, 1, 1, SECONDS(6)));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_invite_reads_as_it_was_pasted),
        cmocka_unit_test(a_broken_invite_is_refused),
        cmocka_unit_test(the_any_address_means_this_machine),
        cmocka_unit_test(a_cookie_is_bound_to_its_address_its_time_and_its_server),
        cmocka_unit_test(an_address_gets_its_share_each_second),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
