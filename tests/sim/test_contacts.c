#include <math.h>

#include "tests/sim/scene.h"

#define SNAKES                                                                                     \
    "snake_speed=180 snake_turn_rate=240 body_radius=10 snout_radius=7 eat_distance=20 "           \
    "mouse_radius=5 "

static Vec polar(double distance, double degrees) {
    return at(distance * cos(degrees * acos(-1) / 180), distance * sin(degrees * acos(-1) / 180));
}

TEST(a_near_symmetric_head_on_kills_both_at_every_tick_phase) {
    static const double bearings[] = {180, 150, 90, 60};
    static const char *const settings[] = {SNAKES, SNAKES "difficulty=frenzy",
                                           SNAKES "snake_speed=3000"};
    for (size_t i = 0; i < COUNT_OF(bearings) * COUNT_OF(settings); i++) {
        double bearing = bearings[i % COUNT_OF(bearings)];
        for (int phase = 0; phase < 40; phase++) {
            double distance = 100 + phase * 1.3;
            World *world = stage(settings[i / COUNT_OF(bearings)]);
            put_snake(world, 0, polar(distance, 0), 180, 120);
            put_snake(world, 1, polar(distance + 0.5, bearing), bearing - 180, 2000);
            Event death = run_until(world, EVENT_DEATH, 100);
            assert_int_equal(death.cause, DEATH_RIVAL);
            assert_false(snake_in(world, 0).alive || snake_in(world, 1).alive);
            world_destroy(world);
        }
    }
}

TEST(a_head_that_is_rammed_from_behind_lives) {
    World *world = stage(SNAKES);
    put_snake(world, 0, at(0, 0), 0, 120);
    put_snake(world, 1, at(-4, 25), -20, 120);
    Event death = run_until(world, EVENT_DEATH, 30);
    assert_int_equal(death.seat, 1);
    assert_int_equal(death.other_seat, 0);
    assert_true(snake_in(world, 0).alive);
    world_destroy(world);
}

TEST(a_crash_reports_its_point_of_contact) {
    World *world = stage(SNAKES);
    put_snake(world, 0, at(0, 0), 0, 120);
    put_prop(world, PROP_BUSH, at(100, 0), 30);
    assert_near(distance_between(world, run_until(world, EVENT_DEATH, 60).position, at(70, 0)), 0,
                0.01);
    put_snake(world, 1, at(50, -1950), -90, 120);
    assert_near(distance_between(world, run_until(world, EVENT_DEATH, 60).position, at(50, -2000)),
                0, 0.01);
    world_destroy(world);
}

/* Only seat 0 may have a shield. */
static uint32_t deaths_in_crossing(Seat crosser, uint32_t shield_ticks) {
    World *world = stage(SNAKES);
    put_snake(world, crosser, at(0, -60), 90, 120);
    put_snake(world, 1 - crosser, at(200, 0), 0, 600);
    world = reload_with(world, "snake", "shield_ticks", shield_ticks);
    uint32_t deaths = run(world, 60, EVENT_DEATH);
    world_destroy(world);
    return deaths;
}

TEST(a_shielded_snake_neither_hits_nor_is_hit) {
    assert_int_equal(deaths_in_crossing(0, 0), 1);
    assert_int_equal(deaths_in_crossing(0, 120), 0);
    assert_int_equal(deaths_in_crossing(1, 120), 0);
}

TEST(a_shield_is_no_help_against_a_rock) {
    World *world = stage(SNAKES);
    put_snake(world, 0, at(0, 0), 0, 120);
    put_prop(world, PROP_ROCK, at(100, 0), 30);
    world = reload_with(world, "snake", "shield_ticks", 120);
    assert_int_equal(run_until(world, EVENT_DEATH, 60).cause, DEATH_ROCK);
    world_destroy(world);
}

TEST(heads_never_block_mice) {
    World *world = stage(SNAKES);
    put_snake(world, 0, at(0, 0), 0, 120);
    world = reload_with(world, "snake", "shield_ticks", 120);
    EntityId mouse = put_bait(world, at(30, 4));
    run(world, 10, EVENT_EAT);
    assert_true(vec_equal(creature_with_id(world, mouse).position, at(30, 4)));
    run(world, 10, EVENT_EAT);
    assert_near(units(creature_with_id(world, mouse).position.y), 15, 0.05);
    world_destroy(world);
}

static uint32_t deaths_crossing_at(double crossing_x) {
    World *world = stage(SNAKES);
    put_snake(world, 0, at(0, 0), 0, 200);
    put_snake(world, 1, at(crossing_x, -1), 90, 120);
    uint32_t deaths = run(world, 1, EVENT_DEATH);
    world_destroy(world);
    return deaths;
}

TEST(a_body_ends_exactly_at_its_length) {
    assert_int_equal(deaths_crossing_at(-197 - 16.5), 1);
    assert_int_equal(deaths_crossing_at(-197 - 17.5), 0);
}

TEST(the_tail_stands_still_while_a_snake_grows) {
    World *world = stage(SNAKES "meal_length=60");
    put_snake(world, 0, at(0, 0), 0, 120);
    put_bait(world, at(21, 0));
    for (int tick = 1; tick <= 30; tick++) {
        step(world);
        const ViewSnake *snake = &world_view_all(world)->snakes[0];
        assert_int_equal(snake->length, FIXED(180));
        Fixed tail = snake->head.position.x - snake->length + snake->growth;
        assert_near(units(tail), tick <= 21 ? -117 : -117 + 3 * (tick - 21), 0.01);
        assert_true(trail_point(&snake->trail, snake->trail.count - 1).x < tail);
    }
    world_destroy(world);
}

/* Whether the snake that comes from the left gets a mouse that both reach alike. */
static bool left_wins_tie(uint64_t seed, Seat left_seat) {
    WorldDef def = {.rules = rules_with(SNAKES "rivals=ghost"), .seed = seed, .spawns_off = true};
    World *world = world_create(&def);
    put_snake(world, left_seat, at(-50, 0), 0, 120);
    put_snake(world, 1 - left_seat, at(50, 0), 180, 120);
    put_bait(world, at(0, 0));
    bool won = run_until(world, EVENT_EAT, 20).seat == left_seat;
    assert_int_equal(world_standing(world, 0).meals + world_standing(world, 1).meals, 1);
    world_destroy(world);
    return won;
}

TEST(a_tie_for_a_mouse_favours_no_seat_and_no_side) {
    uint32_t left_wins = 0;
    for (uint64_t seed = 0; seed < 200; seed++) {
        bool won = left_wins_tie(seed, 0);
        assert_int_equal(left_wins_tie(seed, 1), won);
        left_wins += won;
    }
    assert_in_range(left_wins, 75, 125);
}

TEST(a_mouse_behind_a_rock_is_not_eaten_by_a_head_that_crashes) {
    World *world = stage(SNAKES "snake_speed=3000");
    put_snake(world, 0, at(0, 0), 0, 120);
    put_prop(world, PROP_ROCK, at(20, 0), 5);
    put_bait(world, at(50, 0));
    assert_int_equal(run(world, 2, EVENT_EAT), 0);
    assert_false(snake_in(world, 0).alive);
    world_destroy(world);
}

TEST(a_head_eats_a_mouse_before_its_body_can_nudge_it_aside) {
    for (int x = 210; x < 310; x += 5) {
        World *world = stage(SNAKES "snake_speed=3000 pace_normal=2 eat_distance=12");
        put_snake(world, 0, at(0, 0), 0, 120);
        put_bait(world, at(x, 1));
        assert_int_equal(run(world, 6, EVENT_EAT), 1);
        world_destroy(world);
    }
}

TEST(the_order_of_blockers_changes_nothing) {
    Rules rules = rules_with(SNAKES);
    Motion motion = motion_from_rules(&rules);
    const Capsule wedge[] = {{at(0, 30), at(60, 0), FIXED(10)},
                             {at(0, -30), at(60, 0), FIXED(10)},
                             {at(25, 0), at(25, 0), FIXED(2)}};
    const Capsule reversed[] = {wedge[2], wedge[1], wedge[0]};
    uint32_t blocked = 0;
    for (int degrees = 0; degrees < 360; degrees += 5) {
        Vec move = polar(40, degrees);
        Vec end = motion_move_blocked(&rules, &motion, at(0, 0), move, wedge, 3);
        assert_true(
            vec_equal(end, motion_move_blocked(&rules, &motion, at(0, 0), move, reversed, 3)));
        for (size_t i = 0; i < COUNT_OF(wedge); i++) {
            Fixed clear = wedge[i].radius + FIXED_MILLI(4950);
            assert_true(segment_distance_squared(wedge[i].a, wedge[i].b, end) >=
                        fixed_squared(clear));
        }
        blocked += !vec_equal(end, move);
    }
    assert_in_range(blocked, 30, 60);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_near_symmetric_head_on_kills_both_at_every_tick_phase),
        cmocka_unit_test(a_head_that_is_rammed_from_behind_lives),
        cmocka_unit_test(a_crash_reports_its_point_of_contact),
        cmocka_unit_test(a_shielded_snake_neither_hits_nor_is_hit),
        cmocka_unit_test(a_shield_is_no_help_against_a_rock),
        cmocka_unit_test(heads_never_block_mice),
        cmocka_unit_test(a_body_ends_exactly_at_its_length),
        cmocka_unit_test(the_tail_stands_still_while_a_snake_grows),
        cmocka_unit_test(a_tie_for_a_mouse_favours_no_seat_and_no_side),
        cmocka_unit_test(a_mouse_behind_a_rock_is_not_eaten_by_a_head_that_crashes),
        cmocka_unit_test(a_head_eats_a_mouse_before_its_body_can_nudge_it_aside),
        cmocka_unit_test(the_order_of_blockers_changes_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
