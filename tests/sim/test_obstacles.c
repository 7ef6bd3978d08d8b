#include <math.h>

#include "tests/sim/scene.h"

#define EMPTY                                                                                      \
    "seats=1 round_seconds=86400 obstacle_radius_min=25 obstacle_radius_max=70 "                   \
    "obstacle_clearance=100 obstacle_warning_seconds=2 "

static ViewProp newest_prop(World *world) {
    const View *view = world_view_all(world);
    return view->props[view->prop_count - 1];
}

static double gap_between(World *world, const ViewProp *a, const ViewProp *b) {
    return distance_between(world, a->position, b->position) - units(a->radius + b->radius);
}

/* Round things that touch neither each other nor a wall cannot enclose any ground. */
TEST(obstacles_keep_their_gaps_and_so_seal_nothing_off) {
    for (uint64_t seed = 0; seed < 10; seed++) {
        World *world = live_world(seed, EMPTY "obstacle_seconds=0.1 obstacle_cover_percent=30");
        run(world, 3000, EVENT_OBSTACLE);
        const View *view = world_view_all(world);
        assert_true(view->prop_count > 15);
        for (const ViewProp *prop = view->props; prop < view->props + view->prop_count; prop++) {
            assert_in_range(prop->radius, FIXED(25), FIXED(70));
            assert_true(abs_i32(prop->position.x) + prop->radius <= FIXED(800 - 100));
            assert_true(abs_i32(prop->position.y) + prop->radius <= FIXED(500 - 100));
            for (const ViewProp *other = view->props; other < prop; other++) {
                assert_true(gap_between(world, prop, other) >= 100 - 0.001);
            }
        }
        world_destroy(world);
    }
}

TEST(obstacles_stop_at_their_share_of_the_arena) {
    World *world = live_world(
        1, EMPTY "arena_width=4000 arena_height=4000 obstacle_seconds=1 obstacle_cover_percent=4");
    run(world, 3000, EVENT_OBSTACLE);
    const View *view = world_view_all(world);
    double cover = 0;
    for (uint32_t i = 0; i < view->prop_count; i++) {
        cover += acos(-1) * pow(units(view->props[i].radius), 2);
    }
    assert_near(cover / (4000 * 4000), 0.0398, 0.00021);
    assert_true(count_props(world, PROP_ROCK) > 20 && count_props(world, PROP_BUSH) > 20);
    world_destroy(world);
}

static uint32_t obstacles_in_five_minutes(const char *settings) {
    World *world = live_world(2, settings);
    uint32_t count = run(world, 300 * TICKS_PER_SECOND, EVENT_OBSTACLE);
    world_destroy(world);
    return count;
}

TEST(obstacles_come_in_proportion_to_the_area_and_the_pace) {
#define TEN_VIEWS EMPTY "obstacle_cover_percent=30 arena_width=4000 arena_height=4000 "
    assert_near(obstacles_in_five_minutes(TEN_VIEWS "obstacle_seconds=25"), 120, 8);
    assert_near(
        obstacles_in_five_minutes(TEN_VIEWS "obstacle_seconds=25 difficulty=easy pace_easy=0.75"),
        90, 8);
    assert_int_equal(obstacles_in_five_minutes(TEN_VIEWS "obstacle_seconds=0"), 0);
}

TEST(obstacles_come_at_irregular_times) {
    World *world = live_world(3, EMPTY "obstacle_seconds=2 obstacle_cover_percent=30");
    uint32_t shortest = UINT32_MAX;
    uint32_t longest = 0;
    for (int i = 0; i < 8; i++) {
        Tick before = world_tick(world);
        run_until(world, EVENT_OBSTACLE, 600);
        shortest = min_u32(shortest, world_tick(world) - before);
        longest = max_u32(longest, world_tick(world) - before);
    }
    assert_true(longest > shortest + 40);
    world_destroy(world);
}

static void expect_out_of_every_way(World *world, const ViewProp *prop, Fixed ahead) {
    const View *view = world_view_all(world);
    for (uint32_t i = 0; i < view->snake_count; i++) {
        Pose head = view->snakes[i].head;
        Vec end = vec_add(head.position, vec_from_angle(head.angle, ahead));
        assert_true(segment_distance_squared(head.position, end, prop->position) >
                    fixed_squared(prop->radius + FIXED(7)));
    }
}

TEST(an_obstacle_never_lands_on_or_just_ahead_of_a_head) {
    World *world = live_world(
        4, "seats=32 rivals=ghost obstacle_seconds=2 obstacle_cover_percent=10 snake_speed=180");
    join_all(world);
    bool solid[1024] = {0};
    bool seen[1024] = {0};
    uint32_t landed = 0;
    for (int tick = 0; tick < 1500; tick++) {
        step_chasing(world);
        const View *view = world_view_all(world);
        for (uint32_t i = 0; i < view->prop_count; i++) {
            const ViewProp *prop = &view->props[i];
            if (prop->kind != PROP_HEADSTONE && !solid[i] && (!seen[i] || !prop->announced)) {
                assert_int_equal(prop->announced, !seen[i]);
                expect_out_of_every_way(world, prop, prop->announced ? FIXED(350) : FIXED(85));
                landed += !prop->announced;
            }
            seen[i] = true;
            solid[i] = !prop->announced;
        }
    }
    assert_true(landed > 60);
    world_destroy(world);
}

TEST(an_announced_obstacle_is_harmless_and_waits_for_a_head_to_leave_it) {
    World *world = live_world(5, EMPTY "obstacle_seconds=25 mouse_quota=0 mouse_quota_max=0 "
                                       "obstacle_radius_min=70 snake_turn_rate=720");
    Vec site = run_until(world, EVENT_OBSTACLE, 3000).position;
    put_snake(world, 0, site, 0, 120);
    for (int tick = 0; tick < 300; tick++) {
        step_circling(world);
    }
    assert_true(newest_prop(world).announced);
    run(world, 40, EVENT_DEATH);
    assert_false(newest_prop(world).announced);
    assert_true(snake_in(world, 0).alive);
    world_destroy(world);
}

TEST(an_obstacle_that_turns_solid_puts_a_mouse_out) {
    World *world = live_world(6, EMPTY "obstacle_seconds=25");
    Vec site = run_until(world, EVENT_OBSTACLE, 3000).position;
    EntityId mouse = put_bait(world, site);
    run(world, 119, EVENT_EAT);
    assert_true(vec_equal(creature_with_id(world, mouse).position, site));
    step(world);
    assert_near(distance_between(world, creature_with_id(world, mouse).position, site),
                units(newest_prop(world).radius + world_rules(world)->mouse_radius), 0.05);
    world_destroy(world);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(obstacles_keep_their_gaps_and_so_seal_nothing_off),
        cmocka_unit_test(obstacles_stop_at_their_share_of_the_arena),
        cmocka_unit_test(obstacles_come_in_proportion_to_the_area_and_the_pace),
        cmocka_unit_test(obstacles_come_at_irregular_times),
        cmocka_unit_test(an_obstacle_never_lands_on_or_just_ahead_of_a_head),
        cmocka_unit_test(an_announced_obstacle_is_harmless_and_waits_for_a_head_to_leave_it),
        cmocka_unit_test(an_obstacle_that_turns_solid_puts_a_mouse_out),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
