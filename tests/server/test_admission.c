#include <string.h>

#include "base/text.h"
#include "proto/skin_numbers.h"
#include "tests/server/venue.h"
#include "tests/unit.h"

TEST(versions_that_do_not_overlap_get_a_plain_refusal) {
    Venue *venue = venue_create("");
    Guest *future = guest_connect(venue, 1);
    guest_greet(future, PROTOCOL_VERSION + 1, PROTOCOL_VERSION + 2);
    assert_true(future->closed);
    assert_non_null(strstr(future->server_hello->refusal->text, "too old"));

    Guest *flexible = guest_connect(venue, 1);
    guest_greet(flexible, PROTOCOL_VERSION, PROTOCOL_VERSION + 2);
    assert_int_equal(flexible->server_hello->version, PROTOCOL_VERSION);
    venue_destroy(venue);
}

TEST(a_full_server_says_so_and_has_room_again_when_somebody_leaves) {
    Venue *venue = venue_create("");
    venue->settings.max_players = 1;
    venue_reconfigure(venue);
    Guest *first = guest_join(venue, (Knock){0});
    Guest *second = guest_join(venue, (Knock){0});
    assert_dismissed(second, SERVER_FULL);
    guest_leave(first);
    assert_false(guest_join(venue, (Knock){0})->closed);
    venue_destroy(venue);
}

TEST(quick_play_rooms_open_and_close_with_demand) {
    Venue *venue = venue_create("seats=2");
    Guest *guests[3];
    for (int i = 0; i < 3; i++) {
        guests[i] = guest_join(venue, (Knock){0});
    }
    assert_string_equal(LAST(guests[1], WELCOME)->welcome->room, "quick-1");
    assert_string_equal(LAST(guests[2], WELCOME)->welcome->room, "quick-2");
    for (int i = 0; i < 3; i++) {
        guest_leave(guests[i]);
    }
    venue_run(venue, 1);
    assert_true(server_is_idle(venue->server));
    venue_destroy(venue);
}

TEST(a_named_room_has_its_own_password_and_seats_and_costs_nothing_empty) {
    Venue *venue = venue_create("seats=1");
    text_copy(venue->settings.password, PASSWORD_SIZE, "outer");
    venue_add_room(venue, "Den", "inner");
    assert_true(server_is_idle(venue->server));
    Guest *lost = guest_join(venue, (Knock){.room = "attic", .password = "outer"});
    assert_dismissed(lost, NO_SUCH_ROOM);
    Guest *wrong = guest_join(venue, (Knock){.room = "den", .password = "outer"});
    assert_dismissed(wrong, WRONG_PASSWORD);
    Guest *blank = guest_join(venue, (Knock){0});
    assert_dismissed(blank, WRONG_PASSWORD);
    assert_false(guest_join(venue, (Knock){.room = "den", .password = "inner"})->closed);
    Guest *late = guest_join(venue, (Knock){.room = "DEN", .password = "inner"});
    assert_dismissed(late, ROOM_FULL);
    assert_false(
        guest_join(venue, (Knock){.room = "den", .password = "inner", .spectate = true})->closed);
    venue_destroy(venue);
}

TEST(somebody_without_the_password_learns_nothing_of_who_is_inside) {
    Venue *venue = venue_create("seats=1");
    venue_add_room(venue, "den", "inner");
    guest_join(venue, (Knock){.name = "Ada", .room = "den", .password = "inner"});
    Guest *outsider = guest_join(venue, (Knock){.room = "den", .spectate = true});
    venue_run(venue, 10);
    assert_int_equal(outsider->message_count, 1);
    assert_int_equal(outsider->snapshots, 0);
    venue_destroy(venue);
}

TEST(password_guesses_are_limited_for_each_address) {
    Venue *venue = venue_create("");
    venue_add_room(venue, "den", "cheese");
    Knock guess = {.room = "den", .password = "chalk", .address = 1};
    Knock right = {.room = "den", .password = "cheese", .address = 1};
    for (uint32_t i = 0; i < venue->settings.max_per_address; i++) {
        Guest *guesser = guest_join(venue, guess);
        assert_dismissed(guesser, WRONG_PASSWORD);
    }
    Guest *lucky = guest_join(venue, right);
    assert_dismissed(lucky, TOO_MANY_GUESSES);
    assert_false(
        guest_join(venue, (Knock){.room = "den", .password = "cheese", .address = 2})->closed);
    venue_run(venue, 10 * TICKS_PER_SECOND);
    assert_false(guest_join(venue, right)->closed);
    Guest *next = guest_join(venue, guess);
    Guest *one_more = guest_join(venue, guess);
    assert_dismissed(next, WRONG_PASSWORD);
    assert_dismissed(one_more, TOO_MANY_GUESSES);
    venue_destroy(venue);
}

TEST(an_address_has_a_limit_which_zero_lifts) {
    Venue *venue = venue_create("");
    venue->settings.max_per_address = 1;
    venue_reconfigure(venue);
    guest_join(venue, (Knock){.address = 1});
    Guest *second = guest_join(venue, (Knock){.address = 1});
    assert_dismissed(second, TOO_MANY_FROM_ADDRESS);
    assert_false(guest_join(venue, (Knock){.address = 2})->closed);
    for (int i = 0; i < 6; i++) {
        assert_int_equal(guest_connect(venue, 1)->closed, i == 5);
    }
    venue->settings.max_per_address = 0;
    venue_reconfigure(venue);
    assert_false(guest_join(venue, (Knock){.address = 1})->closed);
    venue_destroy(venue);
}

TEST(a_connection_that_never_joins_is_closed) {
    Venue *venue = venue_create("");
    Guest *mute = guest_connect(venue, 1);
    Guest *browser = guest_connect(venue, 1);
    guest_greet(browser, PROTOCOL_VERSION, PROTOCOL_VERSION);
    venue_run(venue, 12 * TICKS_PER_SECOND);
    assert_true(mute->closed);
    assert_false(browser->closed);
    venue_run(venue, 50 * TICKS_PER_SECOND);
    assert_true(server_is_idle(venue->server));
    venue_destroy(venue);
}

TEST(the_lobby_lists_rooms_and_the_leaderboard) {
    Venue *venue = venue_create("seats=5");
    venue_add_room(venue, "den", "cheese");
    Guest *browser = guest_connect(venue, 1);
    guest_greet(browser, PROTOCOL_VERSION, PROTOCOL_VERSION);
    guest_join(venue, (Knock){0});
    Rs__Empty empty = RS__EMPTY__INIT;
    GUEST_SEND(browser, LIST_ROOMS, list_rooms, &empty);
    const Rs__Rooms *rooms = LAST(browser, ROOMS)->rooms;
    assert_int_equal(rooms->n_rooms, 2);
    assert_true(rooms->rooms[0]->has_password && rooms->rooms[0]->players == 0);
    assert_true(rooms->rooms[1]->players == 1 && rooms->rooms[1]->seats == 5);

    Rs__AskLeaderboard ask = RS__ASK_LEADERBOARD__INIT;
    GUEST_SEND(browser, ASK_LEADERBOARD, ask_leaderboard, &ask);
    assert_true(LAST(browser, LEADERBOARD)->leaderboard->records[0]->is_you);
    const uint32_t answers[][2] = {{1, 1}, {2, 1}, {EDITION_NEWEST + 1, 0}};
    for (size_t i = 0; i < 3; i++) {
        ask.edition = answers[i][0];
        GUEST_SEND(browser, ASK_LEADERBOARD, ask_leaderboard, &ask);
        const Rs__Leaderboard *board = LAST(browser, LEADERBOARD)->leaderboard;
        assert_true(board->edition == ask.edition && board->n_records == answers[i][1]);
        assert_true(board->n_records == 0 || board->records[0]->rounds == ask.edition);
    }
    ask.edition = 0;
    ask.mode = 77;
    GUEST_SEND(browser, ASK_LEADERBOARD, ask_leaderboard, &ask);
    assert_int_equal(LAST(browser, LEADERBOARD)->leaderboard->n_records, 0);
    venue_destroy(venue);
}

TEST(names_are_numbered_and_a_full_room_has_no_skin_twice) {
    Venue *venue = venue_create("seats=64");
    uint64_t skins = 0;
    for (uint32_t i = 0; i < SKIN_COUNT; i++) {
        Knock knock = {.name = i % 2 ? "a\u200Bda" : "Ada", .skin = 6, .address = i};
        const Rs__Player *player = guest_player(guest_join(venue, knock));
        skins |= (uint64_t)1 << player->skin;
        for (uint32_t earlier = 0; earlier < i; earlier++) {
            assert_false(
                text_equal_folded(player->name, guest_player(&venue->guests[earlier])->name));
        }
    }
    assert_int_equal(skins, UINT64_MAX);
    assert_int_equal(guest_player(&venue->guests[0])->skin, 5);
    assert_string_equal(guest_player(&venue->guests[1])->name, "ada 2");
    venue_destroy(venue);
}

TEST(a_token_with_its_identity_gets_the_same_snake_back_from_any_address) {
    Venue *venue = venue_create("hunger_seconds=300 arena_width=2000 arena_height=2000");
    Guest *before = guest_join(venue, (Knock){.address = 1});
    venue_run(venue, 10);
    EntityId life = guest_view(before)->self.snake;
    guest_drop(before);
    venue_run(venue, 30 * TICKS_PER_SECOND);

    Guest *thief =
        guest_join(venue, (Knock){.resumes = before, .with_own_key = true, .spectate = true});
    assert_false(LAST(thief, WELCOME)->welcome->resumed);
    Guest *after = guest_join(venue, (Knock){.resumes = before, .address = 2});
    venue_run(venue, 2);
    assert_true(LAST(after, WELCOME)->welcome->resumed);
    assert_int_equal(guest_player(after)->id, guest_player(before)->id);

    /* Left to itself it would have met a wall within seconds. */
    assert_int_equal(guest_view(after)->self.snake, life);
    guest_join(venue, (Knock){.resumes = after});
    assert_dismissed(after, REPLACED);
    venue_destroy(venue);
}

TEST(a_seat_is_not_held_for_ever) {
    Venue *venue = venue_create("");
    guest_join(venue, (Knock){0})->silent = true;
    venue_run(venue, 53 * TICKS_PER_SECOND);
    assert_true(server_is_idle(venue->server));
    assert_false(
        LAST(guest_join(venue, (Knock){.resumes = &venue->guests[0]}), WELCOME)->welcome->resumed);
    venue_destroy(venue);
}

TEST(a_player_whose_game_crashed_is_not_kept_out_by_their_own_held_seat) {
    Venue *venue = venue_create("");
    venue->settings.max_players = 1;
    venue_reconfigure(venue);
    Guest *before = guest_join(venue, (Knock){.name = "Ada"});
    Knock again = {.name = "Ada", .resumes = before, .without_token = true};
    Guest *twin = guest_join(venue, again);
    assert_dismissed(twin, SERVER_FULL);
    guest_drop(before);
    Guest *stranger = guest_join(venue, (Knock){.address = 1});
    assert_dismissed(stranger, SERVER_FULL);
    assert_string_equal(guest_player(guest_join(venue, again))->name, "Ada");
    venue_destroy(venue);
}

TEST(a_game_that_is_back_before_its_old_link_has_timed_out_replaces_it) {
    Venue *venue = venue_create("");
    Guest *crashed = guest_join(venue, (Knock){.name = "Ada"});
    Knock again = {.name = "Ada", .resumes = crashed, .without_token = true};
    crashed->silent = true;
    venue_run(venue, TICKS_PER_SECOND + 1);
    Guest *back = guest_join(venue, again);
    assert_dismissed(crashed, REPLACED);
    assert_string_equal(guest_player(back)->name, "Ada");

    /* A game that runs is left alone, so a second window gets a seat of its own. */
    venue_run(venue, 2 * TICKS_PER_SECOND);
    guest_join(venue, again);
    assert_false(back->closed);
    assert_int_equal(server_counters(venue->server).players, 2);
    venue_destroy(venue);
}

TEST(an_earned_skin_goes_only_to_who_wishes_for_it_and_takes_up_its_twin) {
    Venue *venue = venue_create("seats=64");
    Knock knock = {.skin = EARNED_SKIN_FIRST + 1};
    assert_int_equal(guest_player(guest_join(venue, knock))->skin, EARNED_SKIN_FIRST);
    for (uint32_t i = 1; i < SKIN_COUNT; i++) {
        const uint32_t wishes[] = {0, EARNED_SKIN_FIRST + 1, EARNED_SKIN_FIRST, 2 * SKIN_COUNT + 1};
        uint32_t skin =
            guest_player(guest_join(venue, (Knock){.skin = wishes[i % 4], .address = i}))->skin;
        assert_true(skin < SKIN_COUNT && skin != EARNED_SKIN_FIRST % SKIN_COUNT);
    }
    venue_destroy(venue);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(versions_that_do_not_overlap_get_a_plain_refusal),
        cmocka_unit_test(a_full_server_says_so_and_has_room_again_when_somebody_leaves),
        cmocka_unit_test(quick_play_rooms_open_and_close_with_demand),
        cmocka_unit_test(a_named_room_has_its_own_password_and_seats_and_costs_nothing_empty),
        cmocka_unit_test(somebody_without_the_password_learns_nothing_of_who_is_inside),
        cmocka_unit_test(password_guesses_are_limited_for_each_address),
        cmocka_unit_test(an_address_has_a_limit_which_zero_lifts),
        cmocka_unit_test(a_connection_that_never_joins_is_closed),
        cmocka_unit_test(the_lobby_lists_rooms_and_the_leaderboard),
        cmocka_unit_test(names_are_numbered_and_a_full_room_has_no_skin_twice),
        cmocka_unit_test(a_token_with_its_identity_gets_the_same_snake_back_from_any_address),
        cmocka_unit_test(a_seat_is_not_held_for_ever),
        cmocka_unit_test(a_player_whose_game_crashed_is_not_kept_out_by_their_own_held_seat),
        cmocka_unit_test(a_game_that_is_back_before_its_old_link_has_timed_out_replaces_it),
        cmocka_unit_test(an_earned_skin_goes_only_to_who_wishes_for_it_and_takes_up_its_twin),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
