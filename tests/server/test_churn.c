/* Everything that can end a session or a room, in seeded orders. The sanitizers do the watching. */
#include "base/random.h"
#include "tests/server/venue.h"
#include "tests/unit.h"

enum { GUESTS = 80 };

static void come(Venue *venue, Random *random, const Guest *other) {
    Knock knock = {.room = random_below(random, 2) == 0 ? "den" : NULL,
                   .spectate = random_below(random, 4) == 0,
                   .resumes = random_below(random, 3) == 0 && COUNT(other, WELCOME) ? other : NULL,
                   .without_token = random_below(random, 2) == 0};
    guest_join(venue, knock);
}

static void act(Guest *guest, Random *random) {
    Venue *venue = guest->venue;
    uint32_t choice = random_below(random, 8);
    if (choice == 0) {
        guest_leave(guest);
    } else if (choice == 1) {
        guest_drop(guest);
    } else if (choice == 2) {
        assert_true(server_kick(venue->server, guest_player(guest)->id, ""));
    } else if (choice == 3) {
        venue->settings.room_count ^= 1;
        venue->settings.rules.seats = 1 + (int32_t)random_below(random, 4);
        venue->settings.rules.mode = (int32_t)random_below(random, MODE_COUNT);
        venue_reconfigure(venue);
    } else {
        guest_set_role(guest, choice % 2 == 0);
    }
}

static void expect_counts_to_agree(const Venue *venue) {
    uint32_t open = 0;
    for (uint32_t i = 0; i < venue->guest_count; i++) {
        open += !venue->guests[i].closed;
    }
    ServerCounters counters = server_counters(venue->server);
    assert_int_equal(counters.sessions, open);
    assert_in_range(counters.players + counters.spectators, open, venue->settings.max_players);
}

static void churn(uint64_t seed) {
    Random random = random_seeded(seed, 0);
    Venue *venue = venue_create("seats=3 bots=3 round_seconds=2");
    venue->settings.max_players = 10;
    venue->settings.max_per_address = 0;
    venue->settings.idle_seconds = venue->settings.results_seconds = 1;
    venue->settings.drain_seconds = 1;
    venue_add_room(venue, "den", "");
    guest_join(venue, (Knock){0});
    while (venue->guest_count < GUESTS) {
        uint32_t back = random_below(&random, min_u32(venue->guest_count, 12));
        Guest *guest = &venue->guests[venue->guest_count - 1 - back];
        if (guest->closed || random_below(&random, 4) == 0) {
            come(venue, &random, guest);
        } else {
            act(guest, &random);
        }
        venue_run(venue, random_below(&random, 2) * random_below(&random, 30));
        expect_counts_to_agree(venue);
    }
    server_drain(venue->server, venue->now);
    venue_run(venue, TICKS_PER_SECOND + 1);
    assert_true(server_is_idle(venue->server));
    venue_destroy(venue);
}

TEST(any_order_of_comings_and_goings_keeps_the_counts_and_drains_to_nothing) {
    for (uint64_t seed = 0; seed < 12; seed++) {
        churn(seed);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(any_order_of_comings_and_goings_keeps_the_counts_and_drains_to_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
