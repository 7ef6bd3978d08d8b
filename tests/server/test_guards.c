#include <string.h>

#include "tests/server/venue.h"
#include "tests/unit.h"

TEST(a_malformed_packet_is_counted_and_harms_nobody) {
    Venue *venue = venue_create("");
    Guest *guest = guest_join(venue, (Knock){0});
    uint8_t junk[CLIENT_PACKET_MAX + 1];
    memset(junk, 0xFF, sizeof junk);
    for (size_t size = 0; size <= sizeof junk; size++) {
        server_peer_received(venue->server, guest->peer, (Channel)(size % 3), junk, size,
                             venue->now);
    }
    guest_send_sealed(guest, CHANNEL_STATE, junk, 2);
    guest_send_sealed(guest, CHANNEL_CONTROL, junk, 20);
    assert_int_equal(server_counters(venue->server).packets_malformed, sizeof junk + 3);
    venue_run(venue, 10);
    guest_say(guest, "still here");
    assert_string_equal(LAST(guest, CHAT)->chat->text, "still here");
    venue_destroy(venue);
}

TEST(an_overtaken_input_is_not_counted_as_malformed) {
    Venue *venue = venue_create("");
    Guest *guest = guest_join(venue, (Knock){0});
    Secure earlier = guest->secure;
    guest->secure.next_to_send[CHANNEL_STATE]++;
    guest_send_input(guest, &(InputPacket){0});
    guest->secure = earlier;
    guest_send_input(guest, &(InputPacket){0});
    assert_int_equal(server_counters(venue->server).packets_malformed, 0);
    venue_destroy(venue);
}

TEST(limits_by_address_take_a_whole_ipv6_network_for_one) {
    Venue *venue = venue_create("");
    venue->settings.max_per_address = 1;
    venue_reconfigure(venue);
    enum { CONNECTIONS_ALLOWED = 6 };
    PeerAddress address = {{0x20, 0x01, 0x0D, 0xB8}};
    for (PeerId peer = 0; peer <= CONNECTIONS_ALLOWED + 1; peer++) {
        Guest *guest = guest_connect(venue, peer);
        address.bytes[8] = (uint8_t)peer;
        address.bytes[7] = peer > CONNECTIONS_ALLOWED;
        server_peer_connected(venue->server, peer, address, venue->now);
        assert_int_equal(guest->closed, peer == CONNECTIONS_ALLOWED);
    }
    venue_destroy(venue);
}

TEST(a_request_of_a_newer_client_is_ignored) {
    Venue *venue = venue_create("");
    Guest *guest = guest_join(venue, (Knock){0});
    const uint8_t field_100[] = {0xA2, 0x06, 0x01, 0x00};
    guest_send_sealed(guest, CHANNEL_CONTROL, field_100, sizeof field_100);
    assert_false(guest->closed);
    assert_int_equal(server_counters(venue->server).packets_malformed, 0);
    venue_destroy(venue);
}

TEST(a_flood_of_inputs_is_cut_off) {
    Venue *venue = venue_create("");
    Guest *guest = guest_join(venue, (Knock){0});
    for (int i = 0; i < 1000; i++) {
        guest_send_input(guest, &(InputPacket){0});
    }
    assert_int_equal(server_counters(venue->server).packets_over_limit, 880);
    venue_destroy(venue);
}

TEST(chat_is_cleaned_limited_and_kept_to_its_room) {
    Venue *venue = venue_create("seats=2");
    Guest *talker = guest_join(venue, (Knock){.name = "Ada"});
    Guest *listener = guest_join(venue, (Knock){0});
    Guest *elsewhere = guest_join(venue, (Knock){0});
    for (int i = 0; i < 20; i++) {
        guest_say(talker, "a\nb");
    }
    assert_int_equal(COUNT(listener, CHAT), 4);
    assert_string_equal(LAST(listener, CHAT)->chat->text, "a b");
    assert_string_equal(LAST(listener, CHAT)->chat->from->name, "Ada");
    assert_null(LAST(talker, CHAT)->chat->from);
    assert_int_equal(COUNT(elsewhere, CHAT), 0);

    assert_true(server_say(venue->server, "quick-2", "hello"));
    assert_false(server_say(venue->server, "attic", "hello"));
    assert_int_equal(COUNT(elsewhere, CHAT) + COUNT(listener, CHAT), 5);
    venue_destroy(venue);
}

TEST(kicks_and_bans_give_their_reason_and_end_the_right_to_resume) {
    Venue *venue = venue_create("");
    Guest *kicked = guest_join(venue, (Knock){.address = 1});
    Guest *banned = guest_join(venue, (Knock){.address = 2});
    assert_true(server_kick(venue->server, guest_player(kicked)->id, "enough"));
    assert_false(server_kick(venue->server, guest_player(kicked)->id, NULL));
    assert_string_equal(LAST(kicked, FAREWELL)->farewell->text,
                        "You were kicked from the server: enough");
    assert_false(LAST(guest_join(venue, (Knock){.resumes = kicked}), WELCOME)->welcome->resumed);

    venue->banned_address = 2;
    assert_int_equal(server_enforce_bans(venue->server), 1);
    assert_dismissed(banned, BANNED);
    Guest *again = guest_join(venue, (Knock){.address = 2});
    assert_string_equal(LAST(again, FAREWELL)->farewell->text,
                        "You are banned from this server: rude words");
    venue_destroy(venue);
}

TEST(a_drain_lets_the_round_finish_and_admits_nobody) {
    Venue *venue = venue_create("round_seconds=10");
    Guest *player = guest_join(venue, (Knock){0});
    server_drain(venue->server, venue->now);
    Guest *newcomer = guest_join(venue, (Knock){0});
    assert_dismissed(newcomer, SHUTTING_DOWN);
    venue_run(venue, 11 * TICKS_PER_SECOND);
    assert_int_equal(LAST(player, RESULTS)->results->next_round_ticks, 0);
    venue_run(venue, venue->settings.results_seconds * TICKS_PER_SECOND);
    assert_dismissed(player, SHUTTING_DOWN);
    assert_true(server_is_idle(venue->server));
    venue_destroy(venue);
}

TEST(neither_idle_players_nor_a_long_round_hold_up_a_drain) {
    Venue *venue = venue_create("round_seconds=3000");
    venue->settings.drain_seconds = 5;
    venue_add_room(venue, "den", "");
    Guest *watcher = guest_join(venue, (Knock){.room = "den", .spectate = true});
    guest_join(venue, (Knock){0});
    server_drain(venue->server, venue->now);
    venue_run(venue, 1);
    assert_dismissed(watcher, SHUTTING_DOWN);
    venue_run(venue, 5 * TICKS_PER_SECOND);
    assert_int_equal(venue->rounds_ended, 1);
    assert_true(server_is_idle(venue->server));
    venue_destroy(venue);
}

TEST(shutting_down_tells_everybody_and_admits_nobody) {
    Venue *venue = venue_create("bots=4");
    Guest *player = guest_join(venue, (Knock){0});
    Guest *stranger = guest_connect(venue, 1);
    venue_run(venue, 5);
    server_shut_down(venue->server, NULL);
    assert_dismissed(player, SHUTTING_DOWN);
    assert_true(stranger->closed);
    Guest *latecomer = guest_join(venue, (Knock){0});
    assert_dismissed(latecomer, SHUTTING_DOWN);
    assert_true(server_is_idle(venue->server));
    venue_destroy(venue);
}

TEST(a_new_snake_cannot_be_had_at_will) {
    Venue *venue = venue_create("");
    Guest *guest = guest_join(venue, (Knock){0});
    for (int turn = 1; turn <= 4; turn++) {
        guest_set_role(guest, true);
        guest_set_role(guest, false);
        venue_run(venue, 2);
        assert_int_equal(LAST(guest, ROLE)->role->spectating, turn == 4);
    }
    assert_int_equal(guest_view(guest)->self.player, 0);
    assert_int_equal(COUNT(guest, CHAT), 1);
    venue_run(venue, 5 * TICKS_PER_SECOND);
    guest_set_role(guest, false);
    assert_false(LAST(guest, ROLE)->role->spectating);
    venue_destroy(venue);
}

TEST(an_address_cannot_join_and_leave_without_end) {
    Venue *venue = venue_create("");
    venue->settings.max_per_address = 1;
    venue_reconfigure(venue);
    for (int i = 0; i < 22; i++) {
        guest_leave(guest_join(venue, (Knock){.address = 1}));
    }
    assert_int_equal(server_counters(venue->server).joins, 20);
    assert_dismissed(&venue->guests[21], TOO_MANY_FROM_ADDRESS);
    assert_false(guest_join(venue, (Knock){.address = 2})->closed);
    venue_run(venue, TICKS_PER_SECOND);
    assert_false(guest_join(venue, (Knock){.address = 1})->closed);
    venue_destroy(venue);
}

TEST(lists_are_rationed) {
    Venue *venue = venue_create("");
    Guest *guest = guest_join(venue, (Knock){0});
    Rs__Empty empty = RS__EMPTY__INIT;
    for (int i = 0; i < 20; i++) {
        GUEST_SEND(guest, LIST_ROOMS, list_rooms, &empty);
    }
    assert_int_equal(COUNT(guest, ROOMS), 16);
    assert_int_equal(server_counters(venue->server).packets_over_limit, 4);
    venue_destroy(venue);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_malformed_packet_is_counted_and_harms_nobody),
        cmocka_unit_test(an_overtaken_input_is_not_counted_as_malformed),
        cmocka_unit_test(limits_by_address_take_a_whole_ipv6_network_for_one),
        cmocka_unit_test(a_request_of_a_newer_client_is_ignored),
        cmocka_unit_test(a_flood_of_inputs_is_cut_off),
        cmocka_unit_test(chat_is_cleaned_limited_and_kept_to_its_room),
        cmocka_unit_test(kicks_and_bans_give_their_reason_and_end_the_right_to_resume),
        cmocka_unit_test(a_drain_lets_the_round_finish_and_admits_nobody),
        cmocka_unit_test(neither_idle_players_nor_a_long_round_hold_up_a_drain),
        cmocka_unit_test(shutting_down_tells_everybody_and_admits_nobody),
        cmocka_unit_test(a_new_snake_cannot_be_had_at_will),
        cmocka_unit_test(an_address_cannot_join_and_leave_without_end),
        cmocka_unit_test(lists_are_rationed),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
