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

static void end_round(Venue *venue) {
    venue->settings.drain_seconds = 0;
    venue_reconfigure(venue);
    server_drain(venue->server, venue->now);
    venue_run(venue, 1);
}

static void spectate_and_join_in(Guest *guest) {
    guest_set_role(guest, true);
    guest_set_role(guest, false);
    venue_run(guest->venue, TICKS_PER_SNAPSHOT);
}

static Guest *leave_and_come_back(Guest *guest) {
    guest_leave(guest);
    venue_run(guest->venue, 1);
    Guest *again = guest_join(guest->venue, (Knock){.same_identity_as = guest});
    venue_run(guest->venue, TICKS_PER_SNAPSHOT);
    return again;
}

TEST(a_score_outlasts_its_seat_once_for_each_identity) {
    Venue *venue = venue_create(CROWDED "round_seconds=3000");
    Guest *guest = guest_join(venue, (Knock){.name = "Ada"});
    guest_join(venue, (Knock){0});
    uint32_t score = score_something(guest);
    spectate_and_join_in(guest);
    guest_set_role(guest, true);
    end_round(venue);
    assert_int_equal(venue->rounds_ended, 1);
    assert_int_equal(venue->leaver_count, 1);
    assert_string_equal(venue->leaver.info.name, "Ada");
    assert_int_equal(venue->leaver.rank, 0);
    assert_true(venue->leaver.standing.score >= score);
    venue_destroy(venue);
}

TEST(whoever_comes_back_to_a_round_has_their_score_and_one_result) {
    Venue *venue = venue_create(CROWDED "round_seconds=3000");
    Guest *guest = guest_join(venue, (Knock){0});
    guest_join(venue, (Knock){.spectate = true});
    score_something(guest);
    Standing before = world_standing(venue->world, 0);
    spectate_and_join_in(guest);
    assert_int_equal(self_of(guest).score, before.score);
    guest = leave_and_come_back(guest);
    assert_int_equal(self_of(guest).score, before.score);
    end_round(venue);
    assert_int_equal(venue->leaver_count, 0);
    assert_int_equal(venue->winner.standing.score, before.score);
    assert_int_equal(venue->winner.standing.meals, before.meals);
    assert_int_equal(venue->winner.standing.deaths, before.deaths + 1);
    venue_destroy(venue);
}

TEST(a_lone_player_whose_game_crashed_has_their_score_until_the_round_ends) {
    Venue *venue = venue_create(CROWDED "round_seconds=30");
    Guest *guest = guest_join(venue, (Knock){0});
    score_something(guest);
    uint32_t score = world_standing(venue->world, 0).score;
    guest_drop(guest);
    guest = guest_join(venue, (Knock){.same_identity_as = guest});
    venue_run(venue, TICKS_PER_SNAPSHOT);
    assert_int_equal(self_of(guest).score, score);

    guest_set_role(guest, true);
    venue_run(venue, 40 * TICKS_PER_SECOND);
    spectate_and_join_in(guest);
    assert_int_equal(self_of(guest).score, 0);
    assert_int_not_equal(self_of(guest).snake, 0);
    venue_destroy(venue);
}

TEST(the_replay_of_a_return_gives_the_same_hashes_and_the_whole_score) {
    Venue *venue = venue_create(CROWDED "round_seconds=3000");
    venue->settings.terms.record = true;
    venue_reconfigure(venue);
    Guest *guest = guest_join(venue, (Knock){0});
    score_something(guest);
    spectate_and_join_in(guest);
    spectate_and_join_in(guest);
    venue_run(venue, 3 * TICKS_PER_SECOND);
    end_round(venue);

    ReplayBytes bytes = {venue->replay, venue->replay_size};
    ReplayReader *reader;
    const ReplayFrame *frame;
    Error error;
    assert_int_equal(replay_open(replay_source_from_memory(&bytes), &reader, &error), REPLAY_OK);
    assert_int_equal(replay_next(reader, &frame, &error), REPLAY_OK);
    World *world = world_load(frame->world.bytes, frame->world.size, &error);
    while (replay_next(reader, &frame, &error) == REPLAY_OK) {
        world_step(world, frame->commands, frame->command_count);
        assert_int_equal(world_hash(world), frame->hash);
    }
    assert_in_range(world_standing(world, 0).score, 1, UINT32_MAX);
    assert_int_equal(world_standing(world, 0).score, venue->winner.standing.score);
    world_destroy(world);
    replay_close(reader);
    venue_destroy(venue);
}

/* Returns the first of three people, who all have a snake. */
static Guest *begin_with_three(Venue *venue) {
    for (int i = 0; i < 3; i++) {
        guest_join(venue, (Knock){0});
    }
    venue_run(venue, 10);
    assert_int_not_equal(self_of(venue->guests).snake, 0);
    return venue->guests;
}

TEST(leaving_a_hunt_costs_the_wait_and_the_hunger_of_a_death) {
    Venue *venue = venue_create("hunger_seconds=1000");
    Guest *guest = begin_with_three(venue);
    spectate_and_join_in(guest);
    assert_int_equal(self_of(guest).snake, 0);
    venue_run(venue, 2 * TICKS_PER_SECOND);
    assert_int_not_equal(self_of(guest).snake, 0);
    assert_near(self_of(guest).hunger, venue->settings.rules.respawn_hunger, FIXED_ONE / 50.0);
    venue_destroy(venue);
}

TEST(leaving_a_survival_round_gives_no_second_life) {
    Venue *venue = venue_create("mode=survival");
    Guest *guest = begin_with_three(venue);
    spectate_and_join_in(guest);
    assert_true(self_of(guest).snake == 0 && self_of(guest).respawn_ticks == 0);
    guest = leave_and_come_back(guest);
    assert_true(self_of(guest).snake == 0 && self_of(guest).respawn_ticks == 0);
    assert_int_equal(venue->rounds_ended, 0);
    venue_destroy(venue);
}

TEST(leaving_waves_costs_the_team_one_life_for_each_snake_given_up) {
    Venue *venue = venue_create("mode=waves wave_lives=1");
    Guest *guest = begin_with_three(venue);
    spectate_and_join_in(guest);
    assert_int_equal(guest_view(guest)->round.lives, 0);

    /* That life is paid for, and leaving before it begins does not lose it. */
    guest = leave_and_come_back(guest);
    venue_run(venue, 2 * TICKS_PER_SECOND);
    assert_int_not_equal(self_of(guest).snake, 0);
    spectate_and_join_in(guest);
    assert_true(self_of(guest).snake == 0 && self_of(guest).respawn_ticks == 0);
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

TEST(a_guest_bot_is_shown_as_a_bot_and_marked_in_its_result) {
    Venue *venue = venue_create(CROWDED);
    Guest *bot = guest_join(venue, (Knock){.is_bot = true});
    Guest *person = guest_join(venue, (Knock){0});
    assert_true(guest_player(bot)->is_bot && guest_player(bot)->is_guest_bot);
    assert_false(guest_player(person)->is_bot || guest_player(person)->is_guest_bot);
    venue_run(venue, 3 * TICKS_PER_SECOND / 2);
    const Rs__Overview *overview = LAST(person, OVERVIEW)->overview;
    assert_int_equal(overview->dots.len, 2 * 2);
    assert_int_equal(__builtin_popcountll(overview->people), 1);
    end_round(venue);
    assert_int_equal(venue->winner.info.is_guest_bot + venue->last_placed.info.is_guest_bot, 1);
    venue_destroy(venue);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_score_outlasts_its_seat_once_for_each_identity),
        cmocka_unit_test(whoever_comes_back_to_a_round_has_their_score_and_one_result),
        cmocka_unit_test(a_lone_player_whose_game_crashed_has_their_score_until_the_round_ends),
        cmocka_unit_test(the_replay_of_a_return_gives_the_same_hashes_and_the_whole_score),
        cmocka_unit_test(leaving_a_hunt_costs_the_wait_and_the_hunger_of_a_death),
        cmocka_unit_test(leaving_a_survival_round_gives_no_second_life),
        cmocka_unit_test(leaving_waves_costs_the_team_one_life_for_each_snake_given_up),
        cmocka_unit_test(a_score_outlasts_its_room_and_the_server),
        cmocka_unit_test(a_latecomer_is_not_credited_with_earlier_waves),
        cmocka_unit_test(a_guest_bot_is_shown_as_a_bot_and_marked_in_its_result),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
