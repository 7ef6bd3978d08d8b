#include <string.h>

#include "tests/sim/scene.h"

#define BARE                                                                                       \
    "mouse_quota=0 mouse_quota_max=0 obstacle_seconds=0 arena_width=2000 arena_height=2000 "

TEST(a_new_snake_can_go_straight_for_its_whole_lane) {
    for (uint64_t seed = 0; seed < 60; seed++) {
        World *world =
            live_world(seed, "seats=1 obstacle_seconds=0 lane_seconds=2.5 snake_speed=180");
        for (int i = 0; i < 12; i++) {
            put_prop(world, PROP_ROCK, at(i % 4 * 400 - 600, i % 3 * 300 - 300), 50);
        }
        if (find_event(join(world, 0), EVENT_SPAWN) == NULL) {
            run_until(world, EVENT_SPAWN, 5);
        }
        assert_int_equal(run(world, 149, EVENT_DEATH), 0);
        world_destroy(world);
    }
}

TEST(nobody_spawns_in_anothers_path) {
    for (uint64_t seed = 0; seed < 20; seed++) {
        World *world = live_world(seed, "seats=16 shield_seconds=0 lane_seconds=2.5");
        join_all(world);
        assert_int_equal(world_view_all(world)->snake_count, 16);
        assert_int_equal(run(world, 149, EVENT_DEATH), 0);
        world_destroy(world);
    }
}

TEST(a_crowd_too_dense_for_clear_lanes_still_spawns) {
    World *world = live_world(1, "seats=200 arena_width=1600 arena_height=1000 start_length=1000");
    join_all(world);
    assert_int_equal(world_view_all(world)->snake_count, 200);
    world_destroy(world);
}

TEST(a_snake_waits_while_there_is_no_open_ground) {
    World *world = live_world(1, BARE);
    put_prop(world, PROP_ROCK, at(0, 0), 1500);
    join(world, 0);
    assert_int_equal(run(world, 10, EVENT_SPAWN), 0);
    assert_int_equal(world_self(world, 0).respawn_ticks, 1);
    world_destroy(world);
}

TEST(senseless_commands_are_ignored) {
    World *world = live_world(1, "seats=2");
    World *twin = live_world(1, "seats=2");
    join(world, 0);
    join(twin, 0);
    const Command commands[] = {{COMMAND_JOIN, 0, 0, 9},  {COMMAND_JOIN, 1, 0, 0},
                                {COMMAND_JOIN, 2, 0, 9},  {COMMAND_LEAVE, 1, 0, 0},
                                {COMMAND_STEER, 1, 7, 0}, {COMMAND_STEER, SEAT_NONE, 7, 0}};
    world_step(world, commands, COUNT_OF(commands));
    step(twin);
    assert_int_equal(world_hash(world), world_hash(twin));
    world_destroy(world);
    world_destroy(twin);
}

TEST(a_reserved_place_outlasts_a_save_and_serves_once) {
    World *world = stage("snake_speed=180");
    Error error;
    assert_true(
        world_reserve_snake(world, 1, &(SnakeDef){{at(100, 200), 0}, FIXED(500), 0}, &error));
    world = reload(world);
    join(world, 1);
    assert_true(vec_equal(snake_in(world, 1).head.position, at(103, 200)));
    assert_false(snake_in(world, 1).shielded);
    leave(world, 1);
    join(world, 1);
    assert_int_equal(snake_in(world, 1).length, world_rules(world)->start_length);
    world_destroy(world);
}

TEST(a_bad_placement_is_refused_by_name_and_changes_nothing) {
    World *world = stage("seats=1");
    uint64_t hash = world_hash(world);
    Error error;
    assert_false(world_place_snake(world, 0, 1, &(SnakeDef){.head.position = at(2001, 0)}, &error));
    assert_non_null(strstr(error.text, "outside the arena"));
    assert_false(world_place_snake(world, 0, 1, &(SnakeDef){.length = FIXED(9000)}, &error));
    assert_non_null(strstr(error.text, "max_length"));
    CreatureDef def = creature_def(CREATURE_MOUSE, at(0, 0));
    def.traits.awareness = -1;
    assert_false(world_place_creature(world, &def, &error));
    assert_non_null(strstr(error.text, "awareness"));
    def = creature_def(CREATURE_WEASEL, at(0, 0));
    assert_false(world_place_creature(world, &def, &error));
    assert_non_null(strstr(error.text, "mode = waves"));
    assert_int_equal(world_hash(world), hash);
    world_destroy(world);
}

TEST(a_full_world_refuses_more_and_plays_on) {
    World *world = live_world(1, "seats=2 obstacle_seconds=0.1");
    Error error;
    CreatureDef mouse = creature_def(CREATURE_MOUSE, at(0, 0));
    while (world_place_creature(world, &mouse, &error) != 0) {
    }
    while (world_place_prop(world, &(PropDef){PROP_GRASS, at(0, 0), 0}, &error) != 0) {
    }
    assert_true(world_creature_count(world) >= PLACED_MAX &&
                count_props(world, PROP_GRASS) >= PLACED_MAX);
    put_snake(world, 0, at(-10, 0), 0, 120);
    uint32_t mice = world_creature_count(world);
    assert_int_equal(run(world, 1, EVENT_EAT), mice);
    run_until(world, EVENT_DEATH, 600);
    assert_int_equal(count_props(world, PROP_HEADSTONE), 1);
    world_destroy(reload(world));
}

TEST(the_oldest_headstone_makes_room_for_a_new_one) {
    World *world =
        live_world(1, BARE "seats=1 hunger_seconds=1 respawn_hunger=0.01 respawn_seconds=0");
    join(world, 0);
    run_until(world, EVENT_DEATH, 100);
    ViewProp first = world_view_all(world)->props[0];
    assert_int_equal(first.cause, DEATH_HUNGER);
    assert_int_equal(first.player, 1);
    assert_int_equal(run(world, 200, EVENT_DEATH), 200);
    assert_in_range(count_props(world, PROP_HEADSTONE), 24, 100);
    assert_true(world_view_all(world)->props[0].id > first.id);
    world_destroy(world);
}

TEST(a_round_that_is_over_stands_still) {
    World *world = live_world(1, "seats=2 round_seconds=1");
    join(world, 0);
    run_until(world, EVENT_ROUND_OVER, 59);
    Vec head = snake_in(world, 0).head.position;
    assert_int_equal(join(world, 1).count + run(world, 600, EVENT_DEATH), 0);
    assert_true(vec_equal(snake_in(world, 0).head.position, head));
    assert_int_equal(world_round(world).elapsed_ticks, 60);
    assert_int_equal(world_tick(world), 661);
    world_destroy(world);
}

TEST(a_shared_top_score_has_no_winner) {
    World *world = live_world(1, BARE "seats=2 round_seconds=1");
    join_all(world);
    assert_int_equal(run_until(world, EVENT_ROUND_OVER, 60).seat, SEAT_NONE);
    world_destroy(world);
}

TEST(survival_waits_for_its_first_snake_and_then_closes_to_newcomers) {
    World *world = live_world(1, BARE "mode=survival join_seconds=1");
    assert_int_equal(run(world, 600, EVENT_ROUND_OVER), 0);
    join(world, 0);
    run(world, 59, EVENT_SPAWN);
    join(world, 1);
    join(world, 2);
    assert_true(snake_in(world, 1).alive);
    assert_false(snake_in(world, 2).alive);
    assert_int_equal(world_self(world, 2).respawn_ticks, 0);
    world_destroy(world);
}

TEST(the_higher_score_wins_a_survival_whose_last_two_die_together) {
    for (Seat eater = 0; eater < 2; eater++) {
        World *world = live_world(1, BARE "mode=survival");
        put_snake(world, eater, at(-200, 0), 0, 120);
        put_snake(world, 1 - eater, at(200, 0), 180, 120);
        put_bait(world, at(-150, 0));
        assert_int_equal(run_until(world, EVENT_ROUND_OVER, 100).seat, eater);
        world_destroy(world);
    }
}

TEST(a_staged_round_goes_on_when_its_snakes_are_dead) {
    static const char *const modes[] = {"mode=hunt", "mode=survival", "mode=waves"};
    for (size_t i = 0; i < COUNT_OF(modes); i++) {
        World *world = stage(modes[i]);
        put_snake(world, 0, at(0, 0), 0, 120);
        put_prop(world, PROP_ROCK, at(100, 0), 50);
        assert_int_equal(run(world, 600, EVENT_ROUND_OVER), 0);
        assert_false(snake_in(world, 0).alive);
        assert_int_equal(world_creature_count(world), 0);
        world_destroy(world);
    }
}

static void expect_same_play(World *world, World *twin, int ticks) {
    while (ticks-- > 0) {
        assert_int_equal(step_chasing(twin).count, step_chasing(world).count);
        assert_true(vec_equal(snake_in(twin, 0).head.position, snake_in(world, 0).head.position));
    }
    assert_true(world_standing(world, 0).meals > 0);
    world_destroy(world);
    world_destroy(reload(twin));
}

TEST(a_match_is_the_same_across_the_wrap_of_the_tick) {
    WorldDef def = {.rules = rules_with("seats=4"), .seed = 3};
    World *world = world_create(&def);
    def.first_tick = UINT32_MAX - 100;
    World *twin = world_create(&def);
    join_all(world);
    join_all(twin);
    expect_same_play(world, twin, 1200);
}

TEST(a_match_is_the_same_across_the_wrap_of_a_trails_numbers) {
    World *worlds[2];
    for (int i = 0; i < 2; i++) {
        worlds[i] = live_world(3, "seats=4");
        join_all(worlds[i]);
    }
    expect_same_play(worlds[0], reload_with(worlds[1], "snake", "trail_newest", UINT32_MAX - 20),
                     1200);
}

TEST(ids_wrap_past_zero) {
    World *world = reload_with(live_world(3, "seats=4"), "world", "next_id", UINT32_MAX - 6);
    join_all(world);
    const View *view = world_view_all(world);
    assert_true(view->creatures[0].id > view->creatures[view->creature_count - 1].id);
    for (uint32_t i = 0; i < view->creature_count; i++) {
        assert_int_not_equal(view->creatures[i].id, 0);
    }
    world_destroy(reload(world));
}

TEST(new_ids_never_come_round_to_one_that_is_in_use) {
    World *world = stage("");
    EntityId rock = put_prop(world, PROP_ROCK, at(0, -440), 50);
    put_bait(world, at(300, 300));
    world = reload_with(world, "world", "next_id", UINT32_MAX - 1);
    EntityId young = put_prop(world, PROP_ROCK, at(0, 440), 50);
    world_step(world, NULL, 0);
    put_bait(world, at(-300, 300));
    assert_int_equal(put_bait(world, at(-300, -300)), rock);
    world = reload(world);
    const View *view = world_view_all(world);
    assert_int_equal(view->prop_count, 1);
    assert_int_equal(view->props[0].id, young);
    assert_int_equal(view->creature_count, 2);
    world_destroy(world);
}

TEST(a_seat_sees_1600_by_1000_round_its_head_and_snakes_by_their_bodies) {
    World *world = stage("");
    put_snake(world, 0, at(100, 100), 0, 120);
    put_snake(world, 1, at(1900, 400), 0, 1020);
    put_snake(world, 2, at(1900, 300), 0, 980);
    EntityId seen = put_bait(world, at(-699, 599));
    put_bait(world, at(-701, 0));
    put_bait(world, at(0, 601));
    EntityId rock = put_prop(world, PROP_ROCK, at(0, -440), 50);
    put_prop(world, PROP_ROCK, at(0, -460), 50);
    const View *view = world_view_from(world, 0);
    assert_int_equal(view->snake_count, 2);
    assert_int_equal(view->snakes[0].id, view->self.snake);
    assert_int_equal(view->snakes[1].player, 2);
    assert_int_equal(view->creature_count, 1);
    assert_int_equal(view->creatures[0].id, seen);
    assert_int_equal(view->prop_count, 1);
    assert_int_equal(view->props[0].id, rock);
    world_destroy(world);
}

TEST(commands_for_a_return_do_nothing_to_a_living_snake_or_an_empty_seat) {
    World *worlds[] = {live_world(3, "seats=2"), live_world(3, "seats=2")};
    join(worlds[0], 0);
    join(worlds[1], 0);
    const Command commands[] = {{COMMAND_CREDIT, 0, 0, 9},  {COMMAND_CREDIT, 1, 0, 9},
                                {COMMAND_FORFEIT, 0, 0, 0}, {COMMAND_FORFEIT, 1, 0, 0},
                                {COMMAND_AWAIT, 0, 0, 0},   {COMMAND_AWAIT, 1, 0, 0}};
    world_step(worlds[0], commands, sizeof commands / sizeof *commands);
    step(worlds[1]);
    assert_int_equal(world_hash(worlds[0]), world_hash(worlds[1]));
    world_destroy(worlds[0]);
    world_destroy(worlds[1]);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(commands_for_a_return_do_nothing_to_a_living_snake_or_an_empty_seat),
        cmocka_unit_test(a_new_snake_can_go_straight_for_its_whole_lane),
        cmocka_unit_test(nobody_spawns_in_anothers_path),
        cmocka_unit_test(a_crowd_too_dense_for_clear_lanes_still_spawns),
        cmocka_unit_test(a_snake_waits_while_there_is_no_open_ground),
        cmocka_unit_test(senseless_commands_are_ignored),
        cmocka_unit_test(a_reserved_place_outlasts_a_save_and_serves_once),
        cmocka_unit_test(a_bad_placement_is_refused_by_name_and_changes_nothing),
        cmocka_unit_test(a_full_world_refuses_more_and_plays_on),
        cmocka_unit_test(the_oldest_headstone_makes_room_for_a_new_one),
        cmocka_unit_test(a_round_that_is_over_stands_still),
        cmocka_unit_test(a_shared_top_score_has_no_winner),
        cmocka_unit_test(survival_waits_for_its_first_snake_and_then_closes_to_newcomers),
        cmocka_unit_test(the_higher_score_wins_a_survival_whose_last_two_die_together),
        cmocka_unit_test(a_staged_round_goes_on_when_its_snakes_are_dead),
        cmocka_unit_test(a_match_is_the_same_across_the_wrap_of_the_tick),
        cmocka_unit_test(a_match_is_the_same_across_the_wrap_of_a_trails_numbers),
        cmocka_unit_test(ids_wrap_past_zero),
        cmocka_unit_test(new_ids_never_come_round_to_one_that_is_in_use),
        cmocka_unit_test(a_seat_sees_1600_by_1000_round_its_head_and_snakes_by_their_bodies),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
