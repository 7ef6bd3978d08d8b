#include "client/core/point.h"
#include "client/core/steering_state.h"
#include "tests/unit.h"

typedef struct Rig {
    Steering steering;
    Motion motion;
    Pose head;
    Microseconds now;
} Rig;

static Rig make_rig(void) {
    Rules rules = rules_default();
    return (Rig){.motion = motion_from_rules(&rules)};
}

/* Returns the last target, in degrees. */
static double run(Rig *rig, uint32_t ticks) {
    Angle target = 0;
    for (uint32_t i = 0; i < ticks; i++) {
        rig->now += SECONDS(1) / TICKS_PER_SECOND;
        target = steering_step(&rig->steering, &rig->motion, rig->head, rig->now);
        rig->head = motion_step_head(&rig->motion, rig->head, target);
        rig->steering.camera = rig->head.position;
    }
    return fixed_to_float(angle_to_degrees(target));
}

static void key(Rig *rig, SteerKey which, bool down) {
    steering_key(&rig->steering, which, down, rig->now);
}

static void tap(Rig *rig, SteerKey which) {
    key(rig, which, true);
    key(rig, which, false);
}

static void click(Rig *rig, float x, float y) {
    steering_pointer_down(&rig->steering, (Point){x, y});
    steering_pointer_up(&rig->steering);
}

static double heading(const Rig *rig) {
    return fixed_to_float(angle_to_degrees(rig->head.angle));
}

static float distance_to(const Rig *rig, float x, float y) {
    return distance_between(&rig->motion.arena, rig->head.position, point_to_vec((Point){x, y}));
}

static uint32_t ticks_to_reach(Rig *rig, float x, float y) {
    uint32_t ticks = 0;
    for (; distance_to(rig, x, y) > 6; ticks++) {
        assert_true(ticks < 600);
        run(rig, 1);
    }
    return ticks;
}

TEST(a_snake_that_is_not_steered_keeps_its_heading) {
    Rig rig = make_rig();
    rig.head.angle = ANGLE_QUARTER;
    assert_near(run(&rig, 30), 90, 0);
}

TEST(keys_point_the_way_and_two_make_a_diagonal) {
    Rig rig = make_rig();
    key(&rig, STEER_UP, true);
    assert_near(run(&rig, 1), 90, 0);
    key(&rig, STEER_LEFT, true);
    assert_near(run(&rig, 1), 135, 0);
    key(&rig, STEER_DOWN, true);
    assert_near(run(&rig, 1), -135, 0);
    key(&rig, STEER_RIGHT, true);
    assert_near(run(&rig, 1), -45, 0);
}

TEST(a_tap_shorter_than_a_tick_counts) {
    Rig rig = make_rig();
    tap(&rig, STEER_DOWN);
    run(&rig, 60);
    assert_near(heading(&rig), -90, 0);
}

TEST(two_quick_taps_both_count_in_order) {
    Rig rig = make_rig();
    tap(&rig, STEER_DOWN);
    tap(&rig, STEER_LEFT);
    assert_near(run(&rig, 1), -90, 0);
    assert_near(run(&rig, 60), 180, 0);
    /* A lone about-turn would have gone the other way round. */
    assert_true(rig.head.position.y < FIXED(-50));
}

TEST(letting_go_of_two_keys_a_moment_apart_keeps_the_diagonal) {
    Rig rig = make_rig();
    key(&rig, STEER_UP, true);
    key(&rig, STEER_RIGHT, true);
    run(&rig, 20);
    key(&rig, STEER_UP, false);
    assert_near(run(&rig, 3), 45, 0);
    key(&rig, STEER_RIGHT, false);
    assert_near(run(&rig, 30), 45, 0);
}

TEST(a_key_that_stays_down_takes_over_from_the_diagonal) {
    Rig rig = make_rig();
    key(&rig, STEER_UP, true);
    key(&rig, STEER_RIGHT, true);
    run(&rig, 20);
    key(&rig, STEER_RIGHT, false);
    assert_near(run(&rig, 7), 90, 0);
}

TEST(a_turn_key_turns_for_as_long_as_it_is_held) {
    Rig rig = make_rig();
    key(&rig, STEER_TURN_LEFT, true);
    run(&rig, 100);
    key(&rig, STEER_TURN_LEFT, false);
    run(&rig, 30);
    assert_near(heading(&rig), 400 - 360, 0.1);
    tap(&rig, STEER_TURN_RIGHT);
    run(&rig, 30);
    assert_near(heading(&rig), 36, 0.1);
}

TEST(a_stick_wobbling_inside_the_dead_zone_changes_nothing) {
    Rig rig = make_rig();
    steering_stick(&rig.steering, (Point){-0.6F, 0.6F}, 0.25F);
    assert_near(run(&rig, 1), 135, 0.01);
    steering_stick(&rig.steering, (Point){0.17F, -0.17F}, 0.25F);
    assert_near(run(&rig, 1), 135, 0.01);
    steering_stick(&rig.steering, (Point){0, 0}, 0);
    assert_near(run(&rig, 1), 135, 0.01);
}

TEST(the_latest_device_wins) {
    Rig rig = make_rig();
    steering_stick(&rig.steering, (Point){0, 1}, 0.25F);
    tap(&rig, STEER_LEFT);
    steering_stick(&rig.steering, (Point){0, 1}, 0.25F);
    assert_near(run(&rig, 1), 180, 0);
    tap(&rig, STEER_UP);
    click(&rig, 0, -3000);
    assert_near(run(&rig, 1), -90, 1);
}

TEST(a_click_is_reached_and_then_circled) {
    Rig rig = make_rig();
    click(&rig, 300, 0);
    assert_near(ticks_to_reach(&rig, 300, 0), 98, 1);
    run(&rig, 240);
    for (int tick = 0; tick < 120; tick++) {
        run(&rig, 1);
        assert_near(distance_to(&rig, 300, 0), 50, 8);
    }
}

TEST(a_destination_inside_the_turning_circle_is_reached) {
    Rig rig = make_rig();
    click(&rig, 0, 40);
    assert_in_range(ticks_to_reach(&rig, 0, 40), 45, 120);
}

TEST(a_click_that_lasts_a_moment_keeps_its_place) {
    Rig rig = make_rig();
    steering_pointer_down(&rig.steering, (Point){200, 200});
    run(&rig, 8);
    steering_pointer_move(&rig.steering, (Point){202, 201});
    steering_pointer_up(&rig.steering);
    Vec destination;
    assert_true(steering_destination(&rig.steering, &destination));
    assert_true(vec_equal(destination, (Vec){FIXED(200), FIXED(200)}));
}

TEST(a_held_pointer_leads_the_snake_on) {
    Rig rig = make_rig();
    steering_pointer_down(&rig.steering, (Point){100, 0});
    run(&rig, 120);
    assert_near(distance_to(&rig, 360, 0), 0, 1);
    steering_pointer_move(&rig.steering, (Point){0, -100});
    assert_near(run(&rig, 1), -90, 0.01);
}

TEST(losing_focus_releases_keys_and_drags) {
    Rig rig = make_rig();
    key(&rig, STEER_TURN_LEFT, true);
    run(&rig, 10);
    steering_release_all(&rig.steering);
    run(&rig, 30);
    assert_near(heading(&rig), 40, 0.1);

    rig = make_rig();
    steering_pointer_down(&rig.steering, (Point){100, 0});
    run(&rig, 30);
    steering_release_all(&rig.steering);
    run(&rig, 300);
    assert_true(distance_to(&rig, 190, 0) < 60);
}

TEST(a_new_life_forgets_the_destination_but_not_a_held_key) {
    Rig rig = make_rig();
    click(&rig, 0, 500);
    steering_begin_life(&rig.steering);
    assert_near(run(&rig, 10), 0, 0);
    key(&rig, STEER_DOWN, true);
    steering_begin_life(&rig.steering);
    assert_near(run(&rig, 1), -90, 0);
}

TEST(a_click_beyond_a_seam_is_reached_across_it) {
    Rig rig = make_rig();
    rig.motion.arena = (Arena){FIXED(2000), FIXED(1250), true};
    rig.head.position = rig.steering.camera = (Vec){FIXED(900), 0};
    click(&rig, 300, 0);
    assert_near(ticks_to_reach(&rig, -800, 0), 98, 1);
}

TEST(a_followed_pointer_leads_from_the_head_and_into_the_next_life) {
    Rig rig = make_rig();
    rig.steering.drawn_head = (Point){300, 0};
    steering_follow(&rig.steering, (Point){300, 200});
    assert_near(run(&rig, 1), 90, 0.01);
    steering_begin_life(&rig.steering);
    assert_near(run(&rig, 1), 90, 0.01);
    tap(&rig, STEER_DOWN);
    assert_near(run(&rig, 60), -90, 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_snake_that_is_not_steered_keeps_its_heading),
        cmocka_unit_test(keys_point_the_way_and_two_make_a_diagonal),
        cmocka_unit_test(a_tap_shorter_than_a_tick_counts),
        cmocka_unit_test(two_quick_taps_both_count_in_order),
        cmocka_unit_test(letting_go_of_two_keys_a_moment_apart_keeps_the_diagonal),
        cmocka_unit_test(a_key_that_stays_down_takes_over_from_the_diagonal),
        cmocka_unit_test(a_turn_key_turns_for_as_long_as_it_is_held),
        cmocka_unit_test(a_stick_wobbling_inside_the_dead_zone_changes_nothing),
        cmocka_unit_test(the_latest_device_wins),
        cmocka_unit_test(a_click_is_reached_and_then_circled),
        cmocka_unit_test(a_destination_inside_the_turning_circle_is_reached),
        cmocka_unit_test(a_click_that_lasts_a_moment_keeps_its_place),
        cmocka_unit_test(a_held_pointer_leads_the_snake_on),
        cmocka_unit_test(losing_focus_releases_keys_and_drags),
        cmocka_unit_test(a_new_life_forgets_the_destination_but_not_a_held_key),
        cmocka_unit_test(a_click_beyond_a_seam_is_reached_across_it),
        cmocka_unit_test(a_followed_pointer_leads_from_the_head_and_into_the_next_life),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
