/* The library, through its public header alone. */
#include <math.h>
#include <ratsnake.h>
#include <stdlib.h>
#include <string.h>

#include "tests/unit.h"

static const char RULES[] = "seats = 2, snake_speed=180\nsnake_turn_rate=240 start_length=200 "
                            "arena_width=3000 arena_height=2000 obstacle_seconds=1";

static void step_with(RatsnakeWorld *world, int32_t type, int32_t seat, double target) {
    assert_true(ratsnake_step(world, &(RatsnakeCommand){type, seat, target}, 1));
}

static RatsnakeWorld *world_with_a_snake(const char *rules) {
    RatsnakeWorld *world = ratsnake_create(3, rules, NULL);
    assert_non_null(world);
    step_with(world, RATSNAKE_JOIN, 1, 0);
    return world;
}

static RatsnakeSnake the_snake(RatsnakeWorld *world) {
    RatsnakeSnake snake;
    assert_true(ratsnake_snake(world, 1, &snake, sizeof snake));
    return snake;
}

TEST(bad_rules_are_refused_by_name) {
    const char *const cases[][2] = {{"seats=2 snake_sped=3", "snake_speed"},
                                    {"seats=0", "seats"},
                                    {"mode=chess", "survival"},
                                    {"seats=2 fast", "\"fast\""},
                                    {"seats=", "\"seats=\""}};
    for (size_t i = 0; i < sizeof cases / sizeof cases[0]; i++) {
        RatsnakeError error;
        assert_null(ratsnake_create(1, cases[i][0], &error));
        assert_non_null(strstr(error.text, cases[i][1]));
        assert_null(ratsnake_create(1, cases[i][0], NULL));
    }
}

TEST(snake_joins_steers_and_leaves) {
    RatsnakeWorld *world = world_with_a_snake(RULES);
    RatsnakeSnake before = the_snake(world);
    step_with(world, RATSNAKE_STEER, 1, before.angle + 90 + 720);
    RatsnakeSnake after = the_snake(world);
    assert_true(after.alive && after.shielded);
    assert_near(remainder(after.target - before.angle, 360), 90, 0);
    assert_near(remainder(after.angle - before.angle, 360), 4, 0.01);
    assert_near(ratsnake_distance(world, before.head, after.head), 3, 0.01);
    assert_near(ratsnake_direction(world, before.head, after.head), after.angle, 0.05);

    step_with(world, RATSNAKE_LEAVE, 1, 0);
    assert_false(ratsnake_snake(world, 1, &after, sizeof after));
    ratsnake_destroy(world);
}

TEST(a_steer_in_the_step_of_its_join_is_dropped) {
    RatsnakeWorld *plain = world_with_a_snake(RULES);
    RatsnakeWorld *steered = ratsnake_create(3, RULES, NULL);
    const RatsnakeCommand both[] = {{RATSNAKE_JOIN, 1, 0},
                                    {RATSNAKE_STEER, 1, the_snake(plain).angle + 90}};
    assert_true(ratsnake_step(steered, both, 2));
    assert_int_equal(ratsnake_hash(steered), ratsnake_hash(plain));
    ratsnake_destroy(plain);
    ratsnake_destroy(steered);
}

TEST(null_will_do_wherever_the_header_says_so) {
    RatsnakeWorld *world = world_with_a_snake(NULL);
    assert_true(ratsnake_step(world, NULL, 0));
    assert_true(ratsnake_body(world, 1, NULL, 0) > 1);
    assert_true(ratsnake_save(world, NULL, 0) > 0);
    assert_null(ratsnake_load(NULL, 0, NULL));
    ratsnake_destroy(world);
    ratsnake_destroy(NULL);
}

TEST(commands_that_make_no_sense_are_ignored) {
    const RatsnakeCommand nonsense[] = {{RATSNAKE_STEER, 1, NAN},  {RATSNAKE_STEER, 1, INFINITY},
                                        {RATSNAKE_JOIN, 1, 0},     {RATSNAKE_JOIN, -1, 0},
                                        {RATSNAKE_JOIN, 65536, 0}, {99, 1, 0}};
    RatsnakeWorld *plain = world_with_a_snake(RULES);
    RatsnakeWorld *world = world_with_a_snake(RULES);
    assert_true(ratsnake_step(plain, NULL, 0));
    assert_true(ratsnake_step(world, nonsense, sizeof nonsense / sizeof nonsense[0]));
    assert_int_equal(ratsnake_hash(world), ratsnake_hash(plain));
    ratsnake_destroy(plain);
    ratsnake_destroy(world);
}

TEST(body_runs_from_the_head_for_the_snakes_length) {
    RatsnakeWorld *world = world_with_a_snake(RULES);
    for (int tick = 0; tick < 8; tick++) {
        RatsnakePoint points[64];
        size_t count = ratsnake_body(world, 1, points, 64);
        assert_int_equal(ratsnake_body(world, 1, NULL, 0), count);
        assert_in_range(count, 17, 19);
        assert_near(ratsnake_distance(world, points[0], the_snake(world).head), 0, 0);
        assert_near(ratsnake_distance(world, points[0], points[count - 1]), 200, 0.1);
        ratsnake_step(world, NULL, 0);
    }
    assert_int_equal(ratsnake_body(world, 0, NULL, 0), 0);
    ratsnake_destroy(world);
}

TEST(unsteered_snake_dies_and_the_events_say_so) {
    RatsnakeWorld *world = world_with_a_snake("seats=2 mode=survival obstacle_seconds=0");
    RatsnakeRound round = {0};
    RatsnakeEvent death = {0};
    while (!round.over && round.tick < 3600) {
        ratsnake_step(world, NULL, 0);
        ratsnake_round(world, &round, sizeof round);
        RatsnakeEvent event;
        for (size_t i = 0; ratsnake_event(world, i, &event, sizeof event); i++) {
            death = event.type == RATSNAKE_EVENT_DEATH ? event : death;
        }
    }
    assert_true(round.over);
    assert_int_equal(death.seat, 1);
    assert_int_equal(death.rival, RATSNAKE_NO_SEAT);
    assert_int_equal(death.cause, RATSNAKE_CAUSE_WALL);
    RatsnakeProp headstone;
    assert_true(ratsnake_prop(world, 0, &headstone, sizeof headstone));
    assert_int_equal(headstone.kind, RATSNAKE_HEADSTONE);
    assert_near(ratsnake_distance(world, headstone.position, death.position), 0, 20);
    ratsnake_destroy(world);
}

TEST(shortest_way_crosses_the_edge_of_a_wrapping_arena) {
    RatsnakeWorld *world = ratsnake_create(1, "mode=waves arena_width=2000", NULL);
    RatsnakePoint east = {990, 0};
    RatsnakePoint west = {-990, 0};
    assert_near(ratsnake_distance(world, east, west), 20, 0);
    assert_near(ratsnake_direction(world, east, west), 0, 0);
    ratsnake_destroy(world);
}

TEST(loaded_world_goes_on_as_the_saved_one) {
    RatsnakeWorld *world = world_with_a_snake(RULES);
    size_t size = ratsnake_save(world, NULL, 0);
    void *bytes = malloc(size);
    assert_int_equal(ratsnake_save(world, bytes, size), size);
    RatsnakeError error;
    assert_null(ratsnake_load(bytes, size - 1, &error));
    assert_non_null(strstr(error.text, "cut short"));

    RatsnakeWorld *loaded = ratsnake_load(bytes, size, &error);
    for (int tick = 0; tick < 600; tick++) {
        step_with(world, RATSNAKE_STEER, 1, tick);
        step_with(loaded, RATSNAKE_STEER, 1, tick);
        assert_int_equal(ratsnake_hash(loaded), ratsnake_hash(world));
    }
    free(bytes);
    ratsnake_destroy(loaded);
    ratsnake_destroy(world);
}

TEST(structs_of_older_and_newer_releases_are_filled_to_their_own_size) {
    RatsnakeWorld *world = world_with_a_snake(RULES);
    struct {
        RatsnakeSnake snake;
        uint64_t added_later;
    } newer = {.added_later = 1};
    assert_true(ratsnake_snake(world, 1, &newer.snake, sizeof newer));
    assert_near(newer.snake.length, 200, 0);
    assert_int_equal(newer.added_later, 0);

    RatsnakeSnake older = {.length = -1};
    assert_true(ratsnake_snake(world, 1, &older, offsetof(RatsnakeSnake, length)));
    assert_near(older.angle, newer.snake.angle, 0);
    assert_near(older.length, -1, 0);
    ratsnake_destroy(world);
}

TEST(edition_2_is_had_by_name_and_its_meals_have_a_style) {
    assert_int_equal(ratsnake_rules_revision(), 1);
    assert_int_equal(ratsnake_edition_revision(2), 2);
    assert_int_equal(ratsnake_edition_revision(3), 0);
    const char *const rules[] = {"eat_distance=200 mouse_quota=20",
                                 "eat_distance=200 mouse_quota=20 edition=2"};
    for (size_t i = 0; i < 2; i++) {
        RatsnakeWorld *world = world_with_a_snake(rules[i]);
        RatsnakeEvent event = {0};
        for (int tick = 0; tick < 1200 && event.type != RATSNAKE_EVENT_EAT; tick++) {
            step_with(world, RATSNAKE_STEER, 1, tick);
            for (size_t n = 0; event.type != RATSNAKE_EVENT_EAT &&
                               ratsnake_event(world, n, &event, sizeof event);) {
                n++;
            }
        }
        assert_int_equal(event.type, RATSNAKE_EVENT_EAT);
        assert_int_equal(event.style, i == 0 ? RATSNAKE_STYLE_NONE : RATSNAKE_STYLE_CHASE);
        ratsnake_destroy(world);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(bad_rules_are_refused_by_name),
        cmocka_unit_test(snake_joins_steers_and_leaves),
        cmocka_unit_test(a_steer_in_the_step_of_its_join_is_dropped),
        cmocka_unit_test(null_will_do_wherever_the_header_says_so),
        cmocka_unit_test(commands_that_make_no_sense_are_ignored),
        cmocka_unit_test(body_runs_from_the_head_for_the_snakes_length),
        cmocka_unit_test(unsteered_snake_dies_and_the_events_say_so),
        cmocka_unit_test(shortest_way_crosses_the_edge_of_a_wrapping_arena),
        cmocka_unit_test(loaded_world_goes_on_as_the_saved_one),
        cmocka_unit_test(structs_of_older_and_newer_releases_are_filled_to_their_own_size),
        cmocka_unit_test(edition_2_is_had_by_name_and_its_meals_have_a_style),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
