/* Thirty pupils behind one address, with the default limits. */
#include "tests/server/venue.h"
#include "tests/unit.h"

enum { PUPILS = 30, SCHOOL = 7 };

static Venue *school(const char *rules) {
    Venue *venue = venue_create(rules);
    venue_add_room(venue, "class", "cheese");
    return venue;
}

static const Knock PUPIL = {.room = "class", .password = "cheese", .address = SCHOOL};

/* Each has a new identity. Returns the first. */
static Guest *all_get_in(Venue *venue) {
    for (int i = 0; i < PUPILS; i++) {
        assert_false(guest_join(venue, PUPIL)->closed);
    }
    return &venue->guests[venue->guest_count - PUPILS];
}

TEST(five_who_keep_mistyping_lock_out_only_themselves) {
    Venue *venue = school("seats=32");
    for (int pupil = 0; pupil < 5; pupil++) {
        Knock wrong = {.room = "class", .password = "chease", .address = SCHOOL};
        for (int attempt = 0; attempt < 10; attempt++) {
            wrong.same_identity_as = guest_join(venue, wrong);
        }
        assert_dismissed(wrong.same_identity_as, TOO_MANY_GUESSES);
    }
    all_get_in(venue);
    venue_destroy(venue);
}

TEST(all_may_join_three_times_at_once) {
    Venue *venue = school("seats=32");
    for (int time = 0; time < 3; time++) {
        Guest *pupils = all_get_in(venue);
        for (int i = 0; i < PUPILS; i++) {
            guest_leave(&pupils[i]);
        }
    }
    venue_destroy(venue);
}

static void return_as_strangers(const char *rules, uint32_t max_players, bool loss_is_noticed) {
    Venue *venue = school(rules);
    venue->settings.max_players = max_players;
    venue_reconfigure(venue);
    for (int time = 0; time < 3; time++) {
        Guest *pupils = all_get_in(venue);
        venue_run(venue, 2);
        for (int i = 0; i < PUPILS; i++) {
            pupils[i].silent = true;
            if (loss_is_noticed) {
                guest_drop(&pupils[i]);
            }
        }
        venue_run(venue, 2 * TICKS_PER_SECOND);
        ServerCounters counters = server_counters(venue->server);
        assert_in_range(counters.players + counters.spectators, PUPILS, 32);
    }
    venue_destroy(venue);
}

TEST(new_identities_take_over_the_places_that_are_held_for_their_address) {
    return_as_strangers("seats=64", 256, true);
    return_as_strangers("seats=64", 256, false);
    return_as_strangers("seats=30", 256, true);
    return_as_strangers("seats=64", PUPILS, true);
}

TEST(a_held_place_goes_only_when_needed_and_to_its_namesake_first) {
    Venue *venue = school("seats=3");
    Knock ada = PUPIL;
    ada.name = "Ada";
    Guest *other = guest_join(venue, PUPIL);
    guest_drop(other);
    venue_run(venue, 2);
    guest_drop(guest_join(venue, ada));
    guest_join(venue, PUPIL);

    Guest *outsider = guest_join(venue, (Knock){.room = "class", .password = "cheese"});
    Guest *guesser = guest_join(venue, (Knock){.room = "class", .address = SCHOOL});
    assert_dismissed(outsider, ROOM_FULL);
    assert_dismissed(guesser, WRONG_PASSWORD);
    assert_string_equal(guest_player(guest_join(venue, ada))->name, "Ada");
    Guest *back = guest_join(venue, (Knock){.resumes = other, .address = SCHOOL});
    assert_true(LAST(back, WELCOME)->welcome->resumed);
    Guest *surplus = guest_join(venue, PUPIL);
    assert_dismissed(surplus, ROOM_FULL);
    venue_destroy(venue);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(five_who_keep_mistyping_lock_out_only_themselves),
        cmocka_unit_test(all_may_join_three_times_at_once),
        cmocka_unit_test(new_identities_take_over_the_places_that_are_held_for_their_address),
        cmocka_unit_test(a_held_place_goes_only_when_needed_and_to_its_namesake_first),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
