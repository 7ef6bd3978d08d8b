/* What the host is given to store. */
#include "bot/bot.h"
#include "tests/server/venue.h"
#include "tests/unit.h"

#define CROWDED "arena_width=1200 arena_height=1200 hunger_seconds=1000 "

static ViewSelf self_of(const Guest *guest) {
    return guest_view(guest)->self;
}

/* Has a bot steer the guest for one snapshot. */
static void hunt(Guest *guest, Bot *bot) {
    Venue *venue = guest->venue;
    assert_in_range(guest->snapshots, 0, 20000);
    venue_run(venue, TICKS_PER_SNAPSHOT);
    if (self_of(guest).snake != 0) {
        guest->steers = true;
        guest->target = bot_steer(bot, &venue->settings.rules, guest_view(guest));
    }
}

static uint32_t score_something(Guest *guest) {
    Bot bot = bot_make(BOT_TRAPPER, BOT_SKILL_MAX, 1);
    do {
        hunt(guest, &bot);
    } while (self_of(guest).score == 0);
    return self_of(guest).score;
}

TEST(a_score_outlasts_its_seat_once_for_each_identity) {
    Venue *venue = venue_create(CROWDED "round_seconds=3000");
    venue->settings.drain_seconds = 0;
    venue_reconfigure(venue);
    Guest *guest = guest_join(venue, (Knock){.name = "Ada"});
    guest_join(venue, (Knock){0});
    uint32_t best = 0;
    for (int turn = 0; turn < 2; turn++) {
        best = max_u32(best, score_something(guest));
        guest_set_role(guest, true);
        guest_set_role(guest, false);
    }
    server_drain(venue->server, venue->now);
    venue_run(venue, 1);
    assert_int_equal(venue->rounds_ended, 1);
    assert_int_equal(venue->leaver_count, 1);
    assert_string_equal(venue->leaver.info.name, "Ada");
    assert_int_equal(venue->leaver.rank, 0);
    assert_true(venue->leaver.standing.score >= best);
    venue_destroy(venue);
}

TEST(a_score_outlasts_its_room_and_the_server) {
    Venue *venue = venue_create(CROWDED "round_seconds=3000");
    guest_leave(guest_join(venue, (Knock){0}));
    venue_run(venue, 1);
    assert_int_equal(venue->rounds_ended, 0);

    Guest *guest = guest_join(venue, (Knock){0});
    uint32_t score = score_something(guest);
    guest_leave(guest);
    venue_run(venue, 1);
    assert_int_equal(venue->rounds_ended, 1);
    assert_true(venue->leaver.standing.score >= score);

    guest = guest_join(venue, (Knock){0});
    score_something(guest);
    server_shut_down(venue->server, NULL);
    assert_int_equal(venue->rounds_ended, 2);
    assert_memory_equal(&venue->leaver.identity, &guest->identity.public_key, sizeof(PublicKey));
    venue_destroy(venue);
}

TEST(a_latecomer_is_not_credited_with_earlier_waves) {
    Venue *venue = venue_create(CROWDED "mode=waves wave_quota=1 wave_quota_step=0 wave_lives=50");
    venue->settings.drain_seconds = 0;
    venue_reconfigure(venue);
    Guest *veteran = guest_join(venue, (Knock){0});
    Bot bot = bot_make(BOT_TRAPPER, BOT_SKILL_MAX, 1);
    do {
        hunt(veteran, &bot);
    } while (guest_view(veteran)->round.wave < 3);
    guest_join(venue, (Knock){0});
    venue_run(venue, 1);
    server_drain(venue->server, venue->now);
    venue_run(venue, 1);
    assert_int_equal(venue->winner.waves, 3);
    assert_int_equal(venue->last_placed.waves, 1);
    venue_destroy(venue);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_score_outlasts_its_seat_once_for_each_identity),
        cmocka_unit_test(a_score_outlasts_its_room_and_the_server),
        cmocka_unit_test(a_latecomer_is_not_credited_with_earlier_waves),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
