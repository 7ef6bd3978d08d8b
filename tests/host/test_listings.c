#include "server/host/store/listings.h"
#include "tests/unit.h"

static const PublicKey SOMEBODY = {{1}};

static const Listing *find(const Listings *list, const char *text) {
    PeerAddress address;
    assert_true(peer_address_parse(text, &address));
    return listings_find(list, &SOMEBODY, address, 0);
}

TEST(a_ban_holds_an_address_of_either_family_however_it_is_spelled) {
    Listings list = {0};
    listings_put(&list, &(Listing){.target = "2001:db8::1"});
    listings_put(&list, &(Listing){.target = "192.0.2.1"});
    assert_true(listing_is_on_address(find(&list, "2001:DB8:0::1")));
    assert_true(listing_is_on_address(find(&list, "::ffff:192.0.2.1")));
    assert_null(find(&list, "2001:db8:1::1"));
    assert_null(find(&list, "::192.0.2.1"));
    assert_false(listing_is_on_address(&(Listing){.target = "00112233445566778899aabbccddeeff"}));
    listings_free(&list);
}

static void put_range(Listings *list, const char *text, const char *written) {
    AddressRange range;
    Listing listing = {0};
    assert_true(address_range_parse(text, &range));
    assert_string_equal(address_range_format(range, listing.target), written);
    listings_put(list, &listing);
}

TEST(a_range_holds_its_own_addresses_and_none_of_the_other_family) {
    Listings list = {0};
    put_range(&list, "192.0.2.77/25", "192.0.2.0/25");
    put_range(&list, "2001:DB8:1:2::5/61", "2001:db8:1::/61");
    put_range(&list, "::ffff:198.51.100.9/128", "198.51.100.9");
    assert_non_null(find(&list, "192.0.2.127"));
    assert_null(find(&list, "192.0.2.128"));
    assert_non_null(find(&list, "2001:db8:1:7:ffff::1"));
    assert_null(find(&list, "2001:db8:1:8::1"));
    put_range(&list, "::/0", "::/0");
    assert_non_null(find(&list, "2001:db8:1:8::1"));
    assert_null(find(&list, "192.0.2.128"));
    put_range(&list, "10.0.0.0/0", "0.0.0.0/0");
    assert_non_null(find(&list, "192.0.2.128"));
    listings_free(&list);
}

TEST(the_oldest_is_found_also_when_it_came_last) {
    Listings list = {0};
    listings_put(&list, &(Listing){"a", .created_at = 20});
    listings_put(&list, &(Listing){"b", .created_at = 30});
    assert_string_equal(listings_oldest(&list)->target, "a");
    listings_put(&list, &(Listing){"c", .created_at = 10});
    assert_string_equal(listings_oldest(&list)->target, "c");
    listings_remove(&list, "c");
    listings_put(&list, &(Listing){"a", .created_at = 40});
    assert_string_equal(listings_oldest(&list)->target, "b");
    listings_free(&list);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_oldest_is_found_also_when_it_came_last),
        cmocka_unit_test(a_ban_holds_an_address_of_either_family_however_it_is_spelled),
        cmocka_unit_test(a_range_holds_its_own_addresses_and_none_of_the_other_family),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
