#include "server/host/store/bans.h"
#include "tests/unit.h"

static const PublicKey SOMEBODY = {{1}};

static const Ban *find(const BanList *list, const char *text) {
    PeerAddress address;
    assert_true(peer_address_parse(text, &address));
    return ban_list_find(list, &SOMEBODY, address, 0);
}

TEST(a_ban_holds_an_address_of_either_family_however_it_is_spelled) {
    BanList list = {0};
    ban_list_put(&list, &(Ban){.target = "2001:db8::1"});
    ban_list_put(&list, &(Ban){.target = "192.0.2.1"});
    assert_true(ban_is_on_address(find(&list, "2001:DB8:0::1")));
    assert_true(ban_is_on_address(find(&list, "::ffff:192.0.2.1")));
    assert_null(find(&list, "2001:db8:1::1"));
    assert_null(find(&list, "::192.0.2.1"));
    assert_false(ban_is_on_address(&(Ban){.target = "00112233445566778899aabbccddeeff"}));
    ban_list_free(&list);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_ban_holds_an_address_of_either_family_however_it_is_spelled),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
