/* Bad arguments change nothing, and get a reason wherever there is an error to put it in. */
#include <math.h>
#include <string.h>

#include "tests/library/bot_match.h"
#include "tests/unit.h"

#define assert_refused(call, words)                                                                \
    do {                                                                                           \
        RatsnakeError error = {""};                                                                \
        assert_false(call);                                                                        \
        assert_non_null(strstr(error.text, words));                                                \
    } while (0)

TEST(null_world_is_refused_by_every_function) {
    RatsnakeRound round = {.tick = 7};
    RatsnakeSnake snake;
    RatsnakeCreature creature;
    RatsnakeProp prop;
    RatsnakeEvent event;
    RatsnakePoint point = {0, 0};
    ratsnake_round(NULL, &round, sizeof round);
    assert_int_equal(round.tick, 7);
    assert_false(ratsnake_step(NULL, NULL, 0));
    assert_false(ratsnake_snake(NULL, 0, &snake, sizeof snake));
    assert_false(ratsnake_creature(NULL, 0, &creature, sizeof creature));
    assert_false(ratsnake_prop(NULL, 0, &prop, sizeof prop));
    assert_false(ratsnake_event(NULL, 0, &event, sizeof event));
    assert_int_equal(ratsnake_body(NULL, 0, &point, 1), 0);
    assert_true(isnan(ratsnake_direction(NULL, point, point)));
    assert_true(isnan(ratsnake_distance(NULL, point, point)));
    assert_int_equal(ratsnake_hash(NULL), 0);
    assert_int_equal(ratsnake_save(NULL, NULL, 0), 0);
    assert_refused(ratsnake_copy(NULL, &error), "the world is NULL");
    assert_refused(ratsnake_view(NULL, 0, &error), "the world is NULL");
}

TEST(null_in_place_of_an_array_or_a_struct_is_refused) {
    RatsnakeWorld *world = bot_match_begin(1, "seats=2").world;
    uint64_t before = ratsnake_hash(world);
    ratsnake_round(world, NULL, sizeof(RatsnakeRound));
    assert_false(ratsnake_step(world, NULL, 1));
    assert_false(ratsnake_snake(world, 0, NULL, sizeof(RatsnakeSnake)));
    assert_false(ratsnake_event(world, 0, NULL, sizeof(RatsnakeEvent)));
    assert_int_equal(ratsnake_body(world, 0, NULL, 8), 0);
    assert_int_equal(ratsnake_save(world, NULL, SIZE_MAX), 0);
    assert_refused(ratsnake_load(NULL, 100, &error), "NULL");
    assert_int_equal(ratsnake_hash(world), before);
    ratsnake_destroy(world);
}

TEST(view_gives_away_nothing_and_changes_nothing) {
    BotMatch match = bot_match_begin(1, "seats=2");
    uint64_t before = ratsnake_hash(match.world);
    RatsnakeWorld *view = ratsnake_view(match.world, 1, NULL);
    RatsnakeCommand command;
    assert_false(ratsnake_step(view, NULL, 0));
    assert_int_equal(ratsnake_hash(view), 0);
    assert_int_equal(ratsnake_save(view, NULL, 0), 0);
    assert_refused(ratsnake_copy(view, &error), "a view cannot be copied");
    assert_refused(ratsnake_view(view, 0, &error), "cannot see for seat 0");
    assert_refused(ratsnake_bot_steer(&match.bots[0], view, 0, &command, &error), "view of seat 1");
    assert_ptr_equal(ratsnake_view(view, 1, NULL), view);
    ratsnake_destroy(view);
    assert_true(ratsnake_body(view, 1, NULL, 0) > 0);
    assert_int_equal(ratsnake_hash(match.world), before);
    ratsnake_destroy(match.world);
}

TEST(bad_bots_and_seats_are_refused_with_what_would_do) {
    BotMatch match = bot_match_begin(1, "seats=2");
    RatsnakeWorld *world = match.world;
    RatsnakeBot bot = match.bots[0];
    RatsnakeCommand command;
    assert_refused(ratsnake_bot_init(&bot, "traper", 50, 1, &error), "chaser, trapper, circler");
    assert_refused(ratsnake_bot_init(&bot, "ace", 101, 1, &error), "from 0 to 100, not 101");
    assert_refused(ratsnake_bot_init(&bot, "ace", -1, 1, &error), "not -1");
    assert_refused(ratsnake_bot_init(&bot, NULL, 50, 1, &error), "the kind of bot is NULL");
    assert_refused(ratsnake_bot_init(NULL, "ace", 50, 1, &error), "the bot is NULL");
    assert_refused(ratsnake_bot_steer(NULL, world, 0, &command, &error), "the bot is NULL");
    assert_refused(ratsnake_bot_steer(&bot, NULL, 0, &command, &error), "the world is NULL");
    assert_refused(ratsnake_bot_steer(&bot, world, 0, NULL, &error), "the command is NULL");
    assert_refused(ratsnake_bot_steer(&bot, world, 2, &command, &error), "seats 0 to 1");
    assert_refused(ratsnake_view(world, -1, &error), "no seat -1");
    assert_refused(ratsnake_view(world, 65536, &error), "no seat 65536");
    assert_memory_equal(&bot, &match.bots[0], sizeof bot);

    for (int filling = 0; filling <= UINT8_MAX; filling++) {
        memset(&bot, filling, sizeof bot);
        assert_refused(ratsnake_bot_steer(&bot, world, 0, &command, &error), "ratsnake_bot_init");
    }
    ratsnake_destroy(world);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(null_world_is_refused_by_every_function),
        cmocka_unit_test(null_in_place_of_an_array_or_a_struct_is_refused),
        cmocka_unit_test(view_gives_away_nothing_and_changes_nothing),
        cmocka_unit_test(bad_bots_and_seats_are_refused_with_what_would_do),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
