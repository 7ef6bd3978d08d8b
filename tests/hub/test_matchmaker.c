#include <arpa/inet.h>
#include <stdlib.h>
#include <string.h>

#include "base/memory.h"
#include "base/text.h"
#include "server/hub/matchmaker.h"
#include "tests/fixed_chance.h"
#include "tests/unit.h"

static Matchmaker *maker;
static Microseconds now;
static Placement placed;
static Error error;

static int set_up(void **state) {
    (void)state;
    fixed_chance_start();
    maker = memory_new(1, sizeof *maker);
    matchmaker_init(maker);
    maker->per_address = 32;
    now = SECONDS(1000);
    return 0;
}

static int tear_down(void **state) {
    (void)state;
    matchmaker_free(maker);
    free(maker);
    return 0;
}

static PeerAddress address_of(const char *text) {
    PeerAddress address;
    assert_true(peer_address_parse(text, &address));
    return address;
}

/* A server is known by its number, which is its port too. */
static Heartbeat heartbeat_of(uint8_t number, uint32_t people, uint32_t places) {
    Heartbeat heartbeat = {.run = {{number}},
                           .vacancies = {people, places, .room_seats = 4, .party_places = 8}};
    heartbeat.vacancies.open_seats = (4 - people % 4) % 4;
    snprintf(heartbeat.invite, sizeof heartbeat.invite, "192.0.2.1:%u", number);
    return heartbeat;
}

static ServerEntry *enter(Heartbeat heartbeat, bool is_member, const char *source) {
    ServerEntry *server = NULL;
    directory_enter(&maker->directory, &heartbeat, is_member, address_of(source), now, &server,
                    &error);
    return server;
}

static ServerEntry *report(Heartbeat heartbeat) {
    ServerEntry *server = enter(heartbeat, true, "192.0.2.1");
    assert_non_null(server);
    return server;
}

static SeatVerdict ask_from(const char *player, const char *body) {
    SeatWish wish;
    assert_true(seat_wish_read(body, &wish, &error));
    return matchmaker_place(maker, &wish, address_of(player), now, &placed);
}

static SeatVerdict ask(const char *body) {
    return ask_from("198.51.100.1", body);
}

/* The number of the server that gets the player. */
static unsigned seat(const char *body) {
    assert_int_equal(ask(body), VERDICT_SEATED);
    return placed.server->game_port;
}

static const char *party(const char *code, bool opens) {
    static char body[80];
    snprintf(body, sizeof body, "{\"party\":\"%s\",\"opens_party\":%s}", code,
             opens ? "true" : "false");
    return body;
}

static void pass(Microseconds span) {
    now += span;
    matchmaker_expire(maker, now);
}

TEST(twelve_promises_fill_twelve_seats_one_server_after_another) {
    assert_int_equal(ask(""), VERDICT_NO_SERVER);
    for (uint8_t i = 1; i <= 3; i++) {
        report(heartbeat_of(i, 0, 4));
    }
    for (unsigned i = 0; i < 12; i++) {
        assert_int_equal(seat(""), 1 + i / 4);
    }
    uint64_t last = placed.ticket.nonce;
    assert_int_equal(ask("{}"), VERDICT_FULL);

    /* A spent ticket has become a player, and the seat is free only when they have left. */
    promises_settle(&maker->promises, report(heartbeat_of(3, 1, 4)), last);
    assert_int_equal(ask(""), VERDICT_FULL);
    report(heartbeat_of(3, 0, 4));
    assert_int_equal(seat(""), 3);
}

TEST(a_begun_room_is_filled_before_a_fuller_server_opens_another) {
    report(heartbeat_of(1, 40, 100));
    report(heartbeat_of(2, 2, 100));
    assert_true(seat("") == 2 && seat("") == 2);
    assert_int_equal(seat(""), 1);
}

TEST(a_region_is_honoured_while_it_has_room_and_a_mode_always) {
    Heartbeat far = heartbeat_of(2, 0, 1);
    text_copy(far.region, sizeof far.region, "asia");
    far.mode = MODE_WAVES;
    report(heartbeat_of(1, 2, 100));
    report(far);
    assert_int_equal(seat("{\"region\":\"Asia\",\"mode\":\"hunt\"}"), 1);
    assert_int_equal(seat("{\"region\":\"Asia\"}"), 2);
    assert_int_equal(seat("{\"region\":\"Asia\"}"), 1);
    assert_int_equal(ask("{\"mode\":\"waves\"}"), VERDICT_FULL);
    assert_int_equal(ask("{\"mode\":\"survival\"}"), VERDICT_NO_SERVER);
}

TEST(a_browser_is_sent_only_where_there_is_a_web_port) {
    report(heartbeat_of(1, 2, 100));
    assert_int_equal(ask("{\"browser\":true}"), VERDICT_NO_SERVER);
    assert_int_equal(seat(party("new", true)), 1);
    char friend[64];
    snprintf(friend, sizeof friend, "{\"browser\":true,\"party\":\"%s\"}", placed.party);
    Heartbeat with_page = heartbeat_of(2, 0, 100);
    with_page.web_port = 2;
    report(with_page);
    assert_int_equal(ask(friend), VERDICT_PARTY_OUT_OF_REACH);
    assert_int_equal(seat(""), 1);
    assert_int_equal(seat("{\"browser\":true}"), 2);
    assert_int_equal(seat("{\"browser\":true,\"party\":\"new\"}"), 2);
}

TEST(somebody_who_is_sent_on_gets_another_server_of_the_same_kind) {
    Heartbeat waves[] = {heartbeat_of(2, 50, 100), heartbeat_of(3, 0, 100)};
    waves[0].mode = waves[1].mode = MODE_WAVES;
    report(heartbeat_of(1, 10, 100));
    report(waves[0]);
    report(waves[1]);
    assert_int_equal(seat("{\"from\":\"192.0.2.1:2/0123\"}"), 3);
}

TEST(a_locked_server_gets_quick_play_only_where_all_are_locked) {
    Heartbeat locked = heartbeat_of(1, 2, 100);
    locked.has_password = true;
    report(locked);
    assert_int_equal(seat(""), 1);
    report(heartbeat_of(2, 0, 1));
    assert_int_equal(seat(""), 2);
    assert_int_equal(ask(""), VERDICT_FULL);
}

TEST(nobody_is_sent_to_a_guest_or_to_a_server_that_drains_is_silent_or_on_standby) {
    Heartbeat draining = heartbeat_of(2, 0, 4), waiting = heartbeat_of(3, 0, 4);
    draining.draining = waiting.on_standby = maker->directory.is_for_fleet = true;
    report(heartbeat_of(1, 0, 4));
    pass(SECONDS(MEMBER_SILENCE_SECONDS));
    report(draining);
    report(waiting);
    enter(heartbeat_of(4, 0, 4), false, "203.0.113.1")->answered_at = now;
    assert_int_equal(ask(""), VERDICT_NO_SERVER);
}

TEST(an_address_holds_32_promises_and_those_that_lapse_count_against_it) {
    report(heartbeat_of(1, 0, 1000));
    for (int i = 0; i < 32; i++) {
        assert_int_equal(ask_from("2001:db8::1", ""), VERDICT_SEATED);
    }
    assert_int_equal(ask_from("2001:db8::2", ""), VERDICT_ADDRESS_LIMIT);
    assert_int_equal(directory_census(&maker->directory, now).spare, 1000);
    now += PROMISE_LASTS;
    const ServerEntry *server = report(heartbeat_of(1, 0, 1000));
    pass(0);
    assert_int_equal(server->promised, 0);
    assert_int_equal(ask_from("2001:db8::1", ""), VERDICT_ADDRESS_LIMIT);
    pass(SECONDS(4));
    assert_int_equal(ask_from("2001:db8::1", ""), VERDICT_SEATED);
    assert_int_equal(ask_from("2001:db8::1", ""), VERDICT_ADDRESS_LIMIT);
}

TEST(only_its_own_server_settles_a_promise_and_only_once) {
    maker->per_address = 0;
    report(heartbeat_of(1, 1, 4000));
    report(heartbeat_of(2, 0, 4000));
    seat("");
    uint64_t first = placed.ticket.nonce;
    for (int i = 1; i < 3000; i++) {
        seat("");
    }
    ServerEntry *servers = maker->directory.servers;
    promises_settle(&maker->promises, &servers[1], first);
    promises_settle(&maker->promises, &servers[0], first + 4096);
    assert_int_equal(servers[0].promised, 3000);
    promises_settle(&maker->promises, &servers[0], first);
    promises_settle(&maker->promises, &servers[0], first);
    assert_int_equal(servers[0].promised, 2999);
}

TEST(a_tickets_expiry_is_on_its_servers_clock) {
    Heartbeat heartbeat = heartbeat_of(1, 0, 4);
    heartbeat.clock = 77;
    report(heartbeat);
    pass(SECONDS(2));
    seat("");
    assert_int_equal(placed.ticket.expiry, 77 + 2 + TICKET_SECONDS);
}

TEST(a_party_opens_where_its_friends_will_fit_and_its_code_leads_there) {
    report(heartbeat_of(1, 97, 100));
    report(heartbeat_of(2, 50, 100));
    report(heartbeat_of(3, 0, 100));
    assert_int_equal(seat("{\"party\":\"new\"}"), 2);
    Placement first = placed;
    assert_true(first.opens_party);
    assert_int_equal(seat(party(first.party, false)), 2);
    assert_string_equal(placed.party, first.party);
    report(heartbeat_of(2, 98, 100));
    assert_int_equal(ask(party(first.party, false)), VERDICT_PARTY_FULL);
}

TEST(a_code_stays_with_the_member_that_had_it_first) {
    report(heartbeat_of(1, 1, 100));
    party_codes_note(&maker->codes, "ABCDEF", 1, report(heartbeat_of(2, 1, 100)), now);
    party_codes_note(&maker->codes, "ABCDEF", 1, report(heartbeat_of(1, 1, 100)), now);
    assert_int_equal(seat(party("abc-def", true)), 2);
}

TEST(a_party_moves_as_one_and_its_seats_are_held) {
    Heartbeat draining = heartbeat_of(1, 3, 0);
    draining.draining = true;
    report(heartbeat_of(2, 2, 4));
    report(heartbeat_of(3, 0, 3));
    party_codes_note(&maker->codes, "ABCDEF", 3, report(draining), now);
    assert_int_equal(ask(party("ABCDEF", false)), VERDICT_PARTY_MOVING);

    party_codes_note(&maker->codes, "ABCDEF", 0, report(draining), now);
    assert_int_equal(seat(party("ABCDEF", true)), 3);
    party_codes_note(&maker->codes, "ABCDEF", 0, report(draining), now);
    assert_true(seat("") == 2 && seat("") == 2);
    assert_int_equal(ask(""), VERDICT_FULL);
    assert_int_equal(seat(party("ABCDEF", true)), 3);

    /* The third never comes. */
    now += SECONDS(TICKET_SECONDS);
    report(heartbeat_of(3, 0, 3));
    pass(0);
    assert_int_equal(seat(""), 3);
}

TEST(wrong_codes_are_limited_but_not_counted_just_after_a_restart) {
    party_codes_note(&maker->codes, "ABCDEF", 1, report(heartbeat_of(1, 1, 100)), now);
    maker->settled_at = now + 1;
    assert_int_equal(ask(party("GHJKLM", true)), VERDICT_PARTY_MOVING);
    pass(1);
    for (int i = 0; i < 32; i++) {
        assert_int_equal(ask(party("GHJKLM", false)), VERDICT_WRONG_CODE);
    }
    assert_int_equal(ask(party("ABCDEF", false)), VERDICT_TOO_MANY_CODES);
    assert_int_equal(ask(party("GHJKLM", true)), VERDICT_TOO_MANY_CODES);
    assert_int_equal(ask_from("2001:db8::1", party("ABCDEF", false)), VERDICT_SEATED);
}

TEST(a_restart_replaces_a_member_but_two_cannot_share_an_address) {
    Heartbeat old = heartbeat_of(1, 0, 1), again = old;
    again.run.bytes[1] = 1;
    report(old);
    seat("");
    assert_int_equal(report(again)->promised, 0);
    assert_null(enter(old, true, "192.0.2.1"));
    assert_non_null(strstr(error.text, "server.public_address"));
    assert_null(enter(old, false, "192.0.2.1"));
    assert_null(enter(again, false, "192.0.2.1"));
    assert_int_equal(seat(""), 1);
}

TEST(only_a_guess_at_a_private_address_gives_way_to_the_heartbeats) {
    Heartbeat heartbeat = heartbeat_of(1, 0, 1);
    text_copy(heartbeat.invite, sizeof heartbeat.invite, "172.17.0.2:7287");
    assert_string_equal(enter(heartbeat, true, "203.0.113.9")->address, "172.17.0.2:7287");
    heartbeat.address_is_guess = true;
    assert_string_equal(enter(heartbeat, true, "127.0.0.1")->address, "172.17.0.2:7287");
    assert_string_equal(enter(heartbeat, true, "203.0.113.9")->address, "203.0.113.9:7287");
    assert_null(enter(heartbeat, false, "2001:db8::1"));
}

TEST(guests_cannot_crowd_out_members) {
    for (unsigned i = 0; i <= GUESTS_MAX; i++) {
        char source[ADDRESS_TEXT_SIZE];
        net_ip_format(htonl(0x0A000000 + i), source);
        assert_true((enter(heartbeat_of(1, 0, 1), false, source) != NULL) == (i < GUESTS_MAX));
    }
    report(heartbeat_of(1, 0, 1));
    assert_int_equal(seat(""), 1);
}

#define HUB_TEST(name) cmocka_unit_test_setup_teardown(name, set_up, tear_down)

int main(void) {
    const struct CMUnitTest tests[] = {
        HUB_TEST(twelve_promises_fill_twelve_seats_one_server_after_another),
        HUB_TEST(a_begun_room_is_filled_before_a_fuller_server_opens_another),
        HUB_TEST(a_region_is_honoured_while_it_has_room_and_a_mode_always),
        HUB_TEST(a_browser_is_sent_only_where_there_is_a_web_port),
        HUB_TEST(somebody_who_is_sent_on_gets_another_server_of_the_same_kind),
        HUB_TEST(a_locked_server_gets_quick_play_only_where_all_are_locked),
        HUB_TEST(nobody_is_sent_to_a_guest_or_to_a_server_that_drains_is_silent_or_on_standby),
        HUB_TEST(an_address_holds_32_promises_and_those_that_lapse_count_against_it),
        HUB_TEST(only_its_own_server_settles_a_promise_and_only_once),
        HUB_TEST(a_tickets_expiry_is_on_its_servers_clock),
        HUB_TEST(a_party_opens_where_its_friends_will_fit_and_its_code_leads_there),
        HUB_TEST(a_code_stays_with_the_member_that_had_it_first),
        HUB_TEST(a_party_moves_as_one_and_its_seats_are_held),
        HUB_TEST(wrong_codes_are_limited_but_not_counted_just_after_a_restart),
        HUB_TEST(a_restart_replaces_a_member_but_two_cannot_share_an_address),
        HUB_TEST(only_a_guess_at_a_private_address_gives_way_to_the_heartbeats),
        HUB_TEST(guests_cannot_crowd_out_members),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
