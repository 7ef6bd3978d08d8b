/* What a hub's ticket does at the door, and who is sent back to the hub. */
#include "base/text.h"
#include "tests/server/venue.h"
#include "tests/unit.h"

static const char *hub_named_to(const Guest *guest) {
    return LAST(guest, FAREWELL)->farewell->hub;
}

static Venue *full_house(void) {
    Venue *venue = venue_create("");
    venue->settings.max_players = 1;
    venue_add_room(venue, "den", "");
    guest_join(venue, (Knock){.room = "den"});
    return venue;
}

TEST(a_ticket_gets_past_a_full_house) {
    Venue *venue = full_house();
    Guest *forger = guest_join(venue, (Knock){.ticket = "forged"});
    assert_dismissed(forger, SERVER_FULL);
    assert_false(guest_join(venue, (Knock){.ticket = "good"})->closed);
    assert_int_equal(server_vacancies(venue->server).people, 2);
    venue_destroy(venue);
}

TEST(it_gets_past_no_ban_password_or_whitelist_and_is_spent_on_trying) {
    Venue *venue = full_house();
    venue->banned_address = 9;
    Guest *banned = guest_join(venue, (Knock){.ticket = "good", .address = 9});
    assert_dismissed(banned, BANNED);
    assert_string_equal(hub_named_to(banned), "");
    venue->settings.whitelist = true;
    venue_reconfigure(venue);
    Guest *stranger = guest_join(venue, (Knock){.ticket = "good", .opens_party = true});
    assert_dismissed(stranger, NOT_WHITELISTED);
    text_copy(venue->settings.password, PASSWORD_SIZE, "cheese");
    venue_reconfigure(venue);
    Guest *member = guest_join(venue, (Knock){.ticket = "good", .role = ROLE_MEMBER});
    assert_dismissed(member, WRONG_PASSWORD);
    assert_int_equal(venue->tickets_spent, 3);
    venue_destroy(venue);
}

TEST(parties_that_the_hub_sends_are_no_guesses) {
    Venue *venue = venue_create("");
    venue->settings.max_per_address = 0;
    venue_reconfigure(venue);
    for (int i = 0; i < 40; i++) {
        char code[] = {'A', 'A', 'A', 'A', (char)('A' + i / 8), (char)('A' + i % 8), '\0'};
        Knock moved = {.ticket = "good", .party = code, .opens_party = true};
        assert_false(guest_join(venue, moved)->closed);
    }
    assert_int_equal(server_vacancies(venue->server).party_places, 64 - 40);
    venue_destroy(venue);
}

TEST(the_hub_is_named_to_all_but_those_who_want_a_named_room) {
    Venue *venue = full_house();
    assert_string_equal(hub_named_to(guest_join(venue, (Knock){0})), "https://hub.example/");
    assert_string_equal(hub_named_to(guest_join(venue, (Knock){.room = "den"})), "");
    Guest *player = guest_join(venue, (Knock){.ticket = "good"});
    server_shut_down(venue->server, NULL);
    assert_string_equal(hub_named_to(player), "https://hub.example/");
    assert_string_equal(hub_named_to(&venue->guests[0]), "");
    assert_int_equal(server_vacancies(venue->server).places, 0);
    venue_destroy(venue);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_ticket_gets_past_a_full_house),
        cmocka_unit_test(it_gets_past_no_ban_password_or_whitelist_and_is_spent_on_trying),
        cmocka_unit_test(parties_that_the_hub_sends_are_no_guesses),
        cmocka_unit_test(the_hub_is_named_to_all_but_those_who_want_a_named_room),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
