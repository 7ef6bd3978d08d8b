#include <string.h>

#include "tests/client/puppet.h"

static void assert_ended_with(const Puppet *puppet, const char *words) {
    assert_int_equal(client_state(puppet->client), CLIENT_ENDED);
    assert_false(client_end(puppet->client).by_choice);
    assert_non_null(strstr(client_end(puppet->client).text, words));
}

TEST(an_absent_server_is_reported_within_seconds) {
    Puppet *puppet = puppet_create("", (ClientDef){0});
    puppet->absent = true;
    assert_null(puppet_run(puppet, 6));
    assert_ended_with(puppet, "No server answered");
    puppet_destroy(puppet);
}

TEST(a_server_that_never_greets_is_reported_within_seconds) {
    Puppet *puppet = puppet_create("", (ClientDef){0});
    puppet->mute = true;
    puppet_run(puppet, 9);
    assert_ended_with(puppet, "did not answer");
    puppet_destroy(puppet);
}

TEST(the_clients_own_stall_is_not_blamed_on_the_server) {
    Puppet *puppet = puppet_create("", (ClientDef){0});
    client_update(puppet->client, 0);
    puppet->now = puppet->next_tick = SECONDS(20);
    client_update(puppet->client, puppet->now);
    assert_non_null(puppet_run(puppet, 1));
    puppet->now = puppet->next_tick += SECONDS(4);
    client_update(puppet->client, puppet->now);
    assert_int_equal(client_state(puppet->client), CLIENT_PLAYING);
    assert_int_equal(puppet->links_opened, 1);
    puppet_destroy(puppet);
}

TEST(an_incompatible_server_is_reported) {
    Puppet *puppet = puppet_create("", (ClientDef){0});
    puppet->version = PROTOCOL_VERSION + 1;
    puppet_run(puppet, 0.2);
    assert_ended_with(puppet, "this version");
    assert_int_equal(client_end(puppet->client).reason, RS__FAREWELL__REASON__INCOMPATIBLE);
    puppet_destroy(puppet);
}

TEST(a_server_with_another_key_than_the_invites_is_sent_nothing_but_the_hello) {
    ClientDef def = {.server_fingerprint = "00112233445566778899aabbccddeeff", .password = "x"};
    Puppet *puppet = puppet_create("", def);
    puppet_run(puppet, 1);
    assert_ended_with(puppet, "invite");
    assert_int_equal(puppet->packets_received, 1);
    puppet_destroy(puppet);
}

TEST(a_vanished_server_shows_within_seconds_and_is_given_up_after_half_a_minute) {
    Puppet *puppet = puppet_playing("", 40);
    puppet->mute = puppet->absent = true;
    assert_int_equal(puppet_run(puppet, 3.2)->link.quality, LINK_RECONNECTING);
    puppet_run(puppet, 29);
    assert_int_equal(client_state(puppet->client), CLIENT_RECONNECTING);
    assert_in_range(puppet->links_opened, 8, 20);
    puppet_run(puppet, 1);
    assert_ended_with(puppet, "was lost");
    puppet_destroy(puppet);
}

TEST(a_client_that_may_not_reconnect_gives_up_within_seconds) {
    Puppet *puppet = puppet_create("", (ClientDef){.no_reconnect = true});
    puppet_run(puppet, 1);
    puppet->mute = true;
    puppet_run(puppet, 7);
    assert_ended_with(puppet, "was lost");
    assert_int_equal(puppet->links_opened, 1);
    puppet_destroy(puppet);
}

TEST(a_reconnection_refuses_another_servers_key) {
    Puppet *puppet = puppet_playing("", 40);
    puppet->identity = key_pair_generate();
    client_link_lost(puppet->client, NULL, puppet->now);
    puppet_run(puppet, 1);
    assert_ended_with(puppet, "another key");
    puppet_destroy(puppet);
}

TEST(a_farewell_is_one_clean_line_and_never_empty) {
    const char *sent[] = {"Gone\n\x1b[2Jfishing.", ""};
    const char *shown[] = {"fishing.", "closed the connection"};
    for (int i = 0; i < 2; i++) {
        Puppet *puppet = puppet_playing("", 0);
        Rs__Farewell farewell = RS__FAREWELL__INIT;
        farewell.reason = (Rs__Farewell__Reason)99;
        farewell.text = (char *)sent[i];
        Rs__ServerMessage message = RS__SERVER_MESSAGE__INIT;
        message.body_case = RS__SERVER_MESSAGE__BODY_FAREWELL;
        message.farewell = &farewell;
        puppet_send_control(puppet, &message);
        puppet_frame(puppet);
        assert_ended_with(puppet, shown[i]);
        assert_null(strpbrk(client_end(puppet->client).text, "\n\x1b"));
        puppet_destroy(puppet);
    }
}

TEST(a_link_that_brings_messages_but_no_snapshots_is_given_up_for_a_new_one) {
    Puppet *puppet = puppet_playing("", 50);
    puppet->mute = true;
    Rs__Overview overview = RS__OVERVIEW__INIT;
    for (int i = 0; i < 7 && puppet->links_opened == 1; i++) {
        puppet_send_control(puppet, SERVER_MESSAGE(OVERVIEW, overview, &overview));
        puppet_run(puppet, 0.5);
    }
    assert_int_equal(puppet->links_opened, 2);
    puppet_destroy(puppet);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_absent_server_is_reported_within_seconds),
        cmocka_unit_test(a_server_that_never_greets_is_reported_within_seconds),
        cmocka_unit_test(the_clients_own_stall_is_not_blamed_on_the_server),
        cmocka_unit_test(an_incompatible_server_is_reported),
        cmocka_unit_test(a_server_with_another_key_than_the_invites_is_sent_nothing_but_the_hello),
        cmocka_unit_test(
            a_vanished_server_shows_within_seconds_and_is_given_up_after_half_a_minute),
        cmocka_unit_test(a_client_that_may_not_reconnect_gives_up_within_seconds),
        cmocka_unit_test(a_reconnection_refuses_another_servers_key),
        cmocka_unit_test(a_farewell_is_one_clean_line_and_never_empty),
        cmocka_unit_test(a_link_that_brings_messages_but_no_snapshots_is_given_up_for_a_new_one),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
