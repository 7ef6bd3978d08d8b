#include <stdlib.h>

#include "base/memory.h"
#include "tests/unit.h"
#include "tools/netsim/match.h"

enum { CLIENTS_AT_ONCE = 20 };

typedef struct Arrivals {
    uint32_t joined, gave_up;
    double longest_seconds;
} Arrivals;

static void try_crowd(const NetMatchDef *def, Arrivals *arrivals) {
    NetMatch *match = net_match_create(def);
    Client *clients[CLIENTS_AT_ONCE];
    for (uint32_t i = 0; i < CLIENTS_AT_ONCE; i++) {
        clients[i] = net_match_add_client(match, (ClientDef){.spectate = true});
    }
    for (uint32_t tenths = 1, left = CLIENTS_AT_ONCE; left > 0; tenths++) {
        net_match_run(match, 0.1);
        for (uint32_t i = left; i-- > 0;) {
            ClientState state = client_state(clients[i]);
            if (state == CLIENT_ENDED || client_newest_snapshot(clients[i]) != NULL) {
                ++*(state == CLIENT_ENDED ? &arrivals->gave_up : &arrivals->joined);
                arrivals->longest_seconds = fmax(arrivals->longest_seconds, tenths / 10.0);
                client_leave(clients[i]);
                net_match_remove_client(match, clients[i]);
                clients[i] = clients[--left];
            }
        }
    }
    net_match_destroy(match);
}

static Arrivals try_clients(NetLink link, Conditions conditions, uint32_t count) {
    ServerSettings *settings = memory_new(1, sizeof *settings);
    server_settings_default(settings);
    settings->rules.bots = 0;
    NetMatchDef def = {
        .settings = settings, .link = link, .conditions = conditions, .frames_per_second = 30};
    Arrivals arrivals = {0};
    for (def.seed = 0; def.seed < count / CLIENTS_AT_ONCE; def.seed++) {
        try_crowd(&def, &arrivals);
    }
    free(settings);
    return arrivals;
}

TEST(every_client_gets_in_at_a_fifth_lost_each_way) {
    const Conditions lossy = {.rtt_ms = 100, .jitter_ms = 10, .loss = 0.2};
    assert_int_equal(try_clients(NET_LINK_ENET, lossy, 400).joined, 400);
    assert_int_equal(try_clients(NET_LINK_WEBRTC, lossy, 100).joined, 100);
    assert_int_equal(try_clients(NET_LINK_WEBSOCKET, lossy, 100).joined, 100);
}

TEST(an_address_that_never_answers_is_given_up) {
    const Conditions dead = {.cut = true};
    Arrivals native = try_clients(NET_LINK_ENET, dead, CLIENTS_AT_ONCE);
    assert_int_equal(native.gave_up, CLIENTS_AT_ONCE);
    assert_true(native.longest_seconds < 4.5);
    Arrivals browsers = try_clients(NET_LINK_WEBSOCKET, dead, CLIENTS_AT_ONCE);
    assert_int_equal(browsers.gave_up, CLIENTS_AT_ONCE);
    assert_true(browsers.longest_seconds < 31);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_client_gets_in_at_a_fifth_lost_each_way),
        cmocka_unit_test(an_address_that_never_answers_is_given_up),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
