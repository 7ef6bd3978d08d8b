/* Ranges of addresses, and whom a request behind proxies is from. */
#include <string.h>

#include "proto/io/address.h"
#include "tests/unit.h"

static PeerAddress address_of(const char *text) {
    PeerAddress address;
    assert_true(peer_address_parse(text, &address));
    return address;
}

static bool holds(const char *list, const char *address) {
    AddressRanges ranges;
    Error error;
    assert_true(address_ranges_parse(list, &ranges, &error));
    return address_ranges_hold(&ranges, address_of(address));
}

TEST(a_range_holds_exactly_its_addresses) {
    assert_true(holds("172.16.0.0/12", "172.31.255.255"));
    assert_false(holds("172.16.0.0/12", "172.32.0.0"));
    assert_true(holds(" 192.0.2.1,2001:db8::/33 ", "2001:db8:7fff::1"));
    assert_false(holds("192.0.2.1, 2001:db8::/33", "2001:db8:8000::1"));
    assert_false(holds("192.0.2.1", "192.0.2.0"));
    assert_false(holds("0.0.0.0/0", "2001:db8::1"));
    assert_false(holds("", "192.0.2.1"));
}

TEST(a_bad_range_is_named) {
    const char *const bad[] = {"10.0.0.0/33", "::1/129", "10.0.0/8", "10.0.0.0/", "proxy"};
    for (size_t i = 0; i < sizeof bad / sizeof *bad; i++) {
        Error error;
        assert_false(address_ranges_parse(bad[i], &(AddressRanges){0}, &error));
        assert_non_null(strstr(error.text, bad[i]));
    }
}

static void assert_client(const char *header, const char *expected) {
    AddressRanges proxies;
    Error error;
    assert_true(address_ranges_parse("10.0.0.0/8", &proxies, &error));
    Forwarding trail = {.proxies = &proxies};
    forwarding_add(&trail, header);
    char text[ADDRESS_TEXT_SIZE];
    assert_string_equal(
        peer_address_format(forwarding_client(&trail, address_of("10.0.0.1")), text), expected);
}

TEST(the_client_is_the_last_entry_that_is_no_trusted_proxy) {
    assert_client("198.51.100.9, 192.0.2.1, 10.0.0.2", "192.0.2.1");
    assert_client("192.0.2.1:5000", "192.0.2.1");
    assert_client("[2001:db8::1]:5000", "2001:db8::1");
    assert_client("10.0.0.7, 10.0.0.2", "10.0.0.7");
    assert_client("192.0.2.1, unknown", "10.0.0.1");
    assert_client("", "10.0.0.1");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_range_holds_exactly_its_addresses),
        cmocka_unit_test(a_bad_range_is_named),
        cmocka_unit_test(the_client_is_the_last_entry_that_is_no_trusted_proxy),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
