#include <stdlib.h>
#include <string.h>

#include "server/host/host.h"
#include "tests/unit.h"

enum { MAX_PLAYERS = 500 };

/* How many can connect at once, each from an address of their own. */
static uint32_t connections_with(const char *settings) {
    HostConfig *config = config_load(
        &(ConfigSources){.path = "a.ini", .text = settings, .text_size = strlen(settings)},
        &(Error){0});
    assert_non_null(config);
    config->game.max_players = MAX_PLAYERS;
    PeerTable *table = peer_table_create(host_link_limits(config), (PeerHooks){0});
    ServerLink link = {0};
    uint32_t count = 0;
    while (peer_table_reserve(table, &link, count, peer_address_from_ipv4(count + 1),
                              &(PeerId){0}) == PEER_RESERVED) {
        count++;
    }
    peer_table_destroy(table);
    free(config);
    return count;
}

TEST(a_member_has_a_slot_for_every_ticket_though_walk_ins_have_filled_it) {
    uint32_t alone = connections_with("");
    assert_int_equal(connections_with("[hub]\nurl = http://127.0.0.1/\ntoken = secret\n"),
                     alone + MAX_PLAYERS);
    assert_int_equal(connections_with("[hub]\nurl = http://127.0.0.1/\n"), alone);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_member_has_a_slot_for_every_ticket_though_walk_ins_have_filled_it),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
