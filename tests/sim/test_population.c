#include <math.h>

#include "tests/sim/scene.h"

#define CALM "hunger_seconds=100000 obstacle_seconds=0 rivals=ghost "
#define ROOMY CALM "arena_width=8000 arena_height=8000 "

static void circle_for(World *world, uint32_t ticks) {
    while (ticks-- > 0) {
        step_circling(world);
    }
}

TEST(the_quota_grows_with_length_up_to_its_limit) {
    static const struct {
        double length;
        uint32_t quota;
    } cases[] = {{120, 3}, {419, 3}, {420, 4}, {1020, 6}, {2220, 10}, {4000, 10}};
    World *world = live_world(1, ROOMY "mouse_quota=3 mouse_quota_growth=300 mouse_quota_max=10");
    for (Seat seat = 0; seat < (Seat)COUNT_OF(cases); seat++) {
        put_snake(world, seat, at(0, 1000.0 * seat - 3000), 0, cases[seat].length);
    }
    circle_for(world, 2);
    for (Seat seat = 0; seat < (Seat)COUNT_OF(cases); seat++) {
        assert_int_equal(count_creatures_of(world, seat), cases[seat].quota);
    }
    world_destroy(world);
}

typedef struct Spread {
    double low, high;
} Spread;

/* Where in its range a value lies, which must be within it. */
static void note_share(Spread *spread, double value, Fixed min, Fixed max) {
    double share = (value - units(min)) / units(max - min);
    assert_near(share, 0.5, 0.501);
    spread->low = fmin(spread->low, share);
    spread->high = fmax(spread->high, share);
}

static void note_mouse(Spread spreads[7], const World *world, CreatureInfo mouse, double tier) {
    const Rules *rules = world_rules(world);
    const Traits *traits = &mouse.traits;
    assert_near(units(mouse.tier), tier, 0.001);
    note_share(&spreads[0], units(traits->speed) / tier, rules->mouse_speed_min,
               rules->mouse_speed_max);
    note_share(&spreads[1], units(traits->run_multiplier), rules->mouse_run_multiplier_min,
               rules->mouse_run_multiplier_max);
    note_share(&spreads[2], units(traits->awareness), rules->mouse_awareness_min,
               rules->mouse_awareness_max);
    note_share(&spreads[3], units(traits->awareness_drop), rules->mouse_awareness_drop_min,
               rules->mouse_awareness_drop_max);
    note_share(&spreads[4], units(traits->walk_time), rules->mouse_walk_time_min,
               rules->mouse_walk_time_max);
    note_share(&spreads[5], units(traits->pause_time), rules->mouse_pause_time_min,
               rules->mouse_pause_time_max);
    note_share(&spreads[6], distance_between(world, mouse.position, at(0, 0)),
               rules->mouse_spawn_distance_min, rules->mouse_spawn_distance_max);
}

TEST(traits_and_distances_fill_their_ranges_and_only_speed_grows_with_the_tier) {
    static const double lengths[] = {120, 820, 1520, 4000};
    static const double tiers[] = {1, 2, 3, 3.2};
    for (size_t i = 0; i < COUNT_OF(lengths); i++) {
        World *world = stage("base_length=120 tier_growth=700 tier_max=3.2");
        put_snake(world, 0, at(0, 0), 0, lengths[i]);
        Spread spreads[7] = {{1, 0}, {1, 0}, {1, 0}, {1, 0}, {1, 0}, {1, 0}, {1, 0}};
        for (uint32_t count = 0; count < 300; count++) {
            Error error;
            assert_true(world_place_mouse_for(world, 0, &error));
            note_mouse(spreads, world, world_inspect_creature(world, count), tiers[i]);
        }
        for (size_t j = 0; j < COUNT_OF(spreads); j++) {
            assert_true(spreads[j].low < 0.05 && spreads[j].high > 0.95);
        }
        world_destroy(world);
    }
}

static void expect_quiet_place(World *world, CreatureInfo mouse) {
    Arena arena = rules_arena(world_rules(world));
    assert_true(abs_i32(mouse.position.x) <=
                arena.width / 2 - world_rules(world)->mouse_wall_clearance);
    assert_true(abs_i32(mouse.position.y) <=
                arena.height / 2 - world_rules(world)->mouse_wall_clearance);
    const View *view = world_view_all(world);
    for (uint32_t i = 0; i < view->snake_count; i++) {
        assert_true(distance_between(world, mouse.position, view->snakes[i].head.position) >
                    units(mouse.traits.awareness));
    }
}

TEST(a_mouse_appears_clear_of_walls_and_outside_every_heads_notice) {
    World *world = live_world(2, "seats=16 arena_width=1600 arena_height=1000");
    join_all(world);
    EntityId newest = 0;
    uint32_t seen = 0;
    for (int tick = 0; tick < 900; tick++, step_chasing(world)) {
        for (uint32_t i = 0; i < world_creature_count(world); i++) {
            CreatureInfo mouse = world_inspect_creature(world, i);
            if (mouse.id > newest && mouse.owner != SEAT_NONE) {
                expect_quiet_place(world, mouse);
                seen++;
            }
            newest = max_u32(newest, mouse.id);
        }
    }
    assert_true(seen > 150);
    world_destroy(world);
}

static uint32_t ticks_to_replace_a_meal(const char *settings) {
    World *world = live_world(3, settings);
    put_snake(world, 0, at(0, 0), 0, 120);
    while (find_event(step_chasing(world), EVENT_EAT) == NULL) {
        assert_true(world_tick(world) < 2000);
    }
    uint32_t ticks = 0;
    for (; count_creatures_of(world, 0) == 0 && ticks < 1000; ticks++) {
        step_circling(world);
    }
    world_destroy(world);
    return ticks;
}

TEST(an_eaten_mouse_is_replaced_after_a_wait_that_the_pace_scales) {
    assert_int_equal(ticks_to_replace_a_meal(ROOMY "mouse_quota=1 mouse_respawn_seconds=2"), 120);
    assert_int_equal(ticks_to_replace_a_meal(
                         ROOMY
                         "mouse_quota=1 mouse_respawn_seconds=2 difficulty=frenzy pace_frenzy=1.6"),
                     75);
}

TEST(a_traveller_keeps_getting_mice_and_leaves_no_pile_of_strays) {
    World *world =
        live_world(4, CALM "arena_width=30000 arena_height=2000 meal_length=0 mouse_quota=3");
    put_snake(world, 0, at(-14500, 0), 0, 120);
    uint32_t seconds_with_mice = 0;
    for (int second = 0; second < 150; second++) {
        run(world, TICKS_PER_SECOND, EVENT_EAT);
        assert_in_range(world_creature_count(world), 1, 9);
        seconds_with_mice += world_view_from(world, 0)->creature_count > 0;
    }
    assert_true(seconds_with_mice > 120);
    leave(world, 0);
    run(world, 10 * TICKS_PER_SECOND, EVENT_EAT);
    assert_int_equal(world_creature_count(world), 0);
    world_destroy(world);
}

TEST(a_stray_never_vanishes_under_a_hunters_nose) {
    World *world = live_world(
        5, ROOMY "mouse_speed_min=0 mouse_speed_max=0 stray_clearance=1000 mouse_quota=3");
    put_snake(world, 0, at(0, 0), 0, 120);
    put_snake(world, 1, at(0, 0), 0, 120);
    step(world);
    leave(world, 1);
    circle_for(world, 20 * TICKS_PER_SECOND);
    assert_int_equal(count_creatures_of(world, SEAT_NONE), 3);
    world_destroy(world);
}

TEST(a_newcomer_gets_its_quota_however_many_strays_others_left) {
    World *world = live_world(6, ROOMY "seats=1 stray_seconds=600 mouse_quota=10");
    for (int visit = 0; visit < 100; visit++) {
        join(world, 0);
        circle_for(world, 2);
        assert_int_equal(count_creatures_of(world, 0), 10);
        leave(world, 0);
    }
    world_destroy(world);
}

TEST(strays_do_not_pile_up_where_some_head_is_always_near) {
    World *world = live_world(6, CALM "seats=64 arena_width=1600 arena_height=1000 "
                                      "stray_clearance=2000 mouse_speed_min=0 mouse_speed_max=0");
    put_snake(world, 0, at(0, 0), 0, 120);
    for (int visit = 0; visit < 100; visit++) {
        join(world, 1);
        circle_for(world, 2);
        leave(world, 1);
    }
    circle_for(world, 20);
    assert_int_equal(count_creatures_of(world, SEAT_NONE), 64);
    world_destroy(world);
}

static World *dead_after_meals(int meals) {
    World *world = live_world(7, ROOMY "mouse_quota=0 mouse_quota_max=0 respawn_seconds=60 "
                                       "freed_share=0.25 freed_max=8 dazed_seconds=1.5");
    put_snake(world, 0, at(0, 0), 0, 120);
    for (int i = 0; i < meals; i++) {
        put_bait(world, at(30 + 20 * i, 0));
    }
    put_prop(world, PROP_ROCK, at(3000, 0), 50);
    run_until(world, EVENT_DEATH, 1100);
    return world;
}

TEST(a_dead_snake_frees_a_quarter_of_its_meals_and_at_most_eight) {
    static const int cases[][2] = {{3, 0}, {4, 1}, {15, 3}, {32, 8}, {60, 8}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        World *world = dead_after_meals(cases[i][0]);
        assert_int_equal(world_creature_count(world), cases[i][1]);
        world_destroy(world);
    }
}

TEST(a_freed_mouse_lies_where_the_body_was_and_fears_nothing_while_dazed) {
    World *world = dead_after_meals(4);
    CreatureInfo mouse = world_inspect_creature(world, 0);
    assert_near(distance_between(world, mouse.position, snake_in(world, 0).head.position), 180, 1);
    put_snake(world, 1, vec_add(mouse.position, at(0, 30)), 0, 120);
    for (int tick = 0; tick < 90; tick++) {
        step_circling(world);
        assert_int_equal(creature_with_id(world, mouse.id).state, CREATURE_DAZED);
    }
    step_circling(world);
    assert_int_equal(creature_with_id(world, mouse.id).state, CREATURE_FLEE);
    world_destroy(world);
}

TEST(a_walk_may_go_in_any_direction) {
    World *world = stage("mouse_pause_time_min=0 mouse_pause_time_max=0");
    for (int i = 0; i < 400; i++) {
        put_creature(world, CREATURE_MOUSE, at(0, 0));
    }
    step(world);
    uint32_t in_octant[8] = {0};
    const View *view = world_view_all(world);
    for (uint32_t i = 0; i < view->creature_count; i++) {
        in_octant[vec_angle(view->creatures[i].velocity) / (ANGLE_FULL / 8)]++;
    }
    for (size_t i = 0; i < COUNT_OF(in_octant); i++) {
        assert_in_range(in_octant[i], 30, 70);
    }
    world_destroy(world);
}

TEST(the_pace_scales_a_mouses_speed_and_timers_and_nothing_of_its_traits) {
    World *world = stage("difficulty=frenzy pace_frenzy=1.6");
    CreatureDef def = creature_def(CREATURE_MOUSE, at(0, 0));
    def.traits.speed = FIXED(60);
    def.traits.pause_time = FIXED(4);
    def.traits.walk_time = FIXED(2);
    Error error;
    EntityId id = world_place_creature(world, &def, &error);
    run(world, 150, EVENT_EAT);
    assert_int_equal(creature_with_id(world, id).state, CREATURE_PAUSE);
    run(world, 76, EVENT_EAT);
    CreatureInfo mouse = creature_with_id(world, id);
    assert_int_equal(mouse.state, CREATURE_PAUSE);
    assert_near(distance_between(world, mouse.position, at(0, 0)), 120, 0.1);
    assert_int_equal(mouse.traits.speed, FIXED(60));
    world_destroy(world);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_quota_grows_with_length_up_to_its_limit),
        cmocka_unit_test(traits_and_distances_fill_their_ranges_and_only_speed_grows_with_the_tier),
        cmocka_unit_test(a_mouse_appears_clear_of_walls_and_outside_every_heads_notice),
        cmocka_unit_test(an_eaten_mouse_is_replaced_after_a_wait_that_the_pace_scales),
        cmocka_unit_test(a_traveller_keeps_getting_mice_and_leaves_no_pile_of_strays),
        cmocka_unit_test(a_stray_never_vanishes_under_a_hunters_nose),
        cmocka_unit_test(a_newcomer_gets_its_quota_however_many_strays_others_left),
        cmocka_unit_test(strays_do_not_pile_up_where_some_head_is_always_near),
        cmocka_unit_test(a_dead_snake_frees_a_quarter_of_its_meals_and_at_most_eight),
        cmocka_unit_test(a_freed_mouse_lies_where_the_body_was_and_fears_nothing_while_dazed),
        cmocka_unit_test(a_walk_may_go_in_any_direction),
        cmocka_unit_test(the_pace_scales_a_mouses_speed_and_timers_and_nothing_of_its_traits),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
