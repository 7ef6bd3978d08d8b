/* At the highest legal speeds a step is far longer than anything is thick, and still hits it. */
#include <math.h>

#include "sim/inspect.h"
#include "tests/property/plane.h"
#include "tests/unit.h"

enum { TRIES = 200 };

/* One try: things are placed relative to a random spot and heading. Every other arena wraps, with
   the spot on the corner where its seams meet. */
typedef struct Range {
    Random random;
    Arena arena;
    World *world;
    Vec spot;
    Angle heading;
} Range;

static Range open_range(uint64_t seed, bool fastest_snakes) {
    WorldDef def = {.rules = rules_default(), .seed = seed, .spawns_off = true};
    def.rules.mode = seed % 2 == 0 ? MODE_HUNT : MODE_WAVES;
    def.rules.rivals = RIVALS_DEADLY;
    def.rules.seats = 2;
    def.rules.arena_width = def.rules.arena_height = FIXED(12000);
    def.rules.pace_normal = rule_find("pace_normal")->max;
    def.rules.snake_speed = fastest_snakes ? rule_find("snake_speed")->max : FIXED(10);
    def.rules.max_length = FIXED(4000);
    def.rules.body_radius = def.rules.snout_radius = def.rules.mouse_radius = FIXED(2);
    def.rules.eat_distance = FIXED(3);
    Range range = {random_seeded(seed, 1), rules_arena(&def.rules), world_create(&def), {0}, 0};
    range.heading = any_angle(&range.random);
    range.spot = range.arena.wraps ? (Vec){FIXED(6000), FIXED(6000)}
                                   : any_place(&range.random, &range.arena, FIXED(5000));
    return range;
}

static Vec place_at(const Range *range, Fixed ahead, Fixed left) {
    Vec offset = vec_add(vec_from_angle(range->heading, ahead),
                         vec_from_angle(angle_add(range->heading, ANGLE_QUARTER), left));
    return arena_wrap(&range->arena, vec_add(range->spot, offset));
}

static Fixed draw(Range *range, int32_t low, int32_t high) {
    return random_between(&range->random, FIXED(low), FIXED(high));
}

static void place_snake(const Range *range, Seat seat, Vec position, int32_t turn, Fixed length) {
    Error error;
    SnakeDef def = {{position, angle_add(range->heading, turn)}, length, 0};
    assert_true(world_place_snake(range->world, seat, seat + 1U, &def, &error));
}

/* Its body lies across the spot, with its head far off to the left. */
static void place_fence(Range *range) {
    place_snake(range, 1, place_at(range, 0, draw(range, 1200, 1300)), ANGLE_QUARTER, FIXED(4000));
}

static void place_runner(Range *range) {
    place_snake(range, 0, place_at(range, -draw(range, 200, 400), 0), 0, FIXED(120));
}

static void place_rock(const Range *range, Vec position, Fixed radius) {
    Error error;
    assert_true(world_place_prop(range->world, &(PropDef){PROP_ROCK, position, radius}, &error));
}

static void place_mouse(const Range *range, Vec position, Fixed speed, Fixed awareness) {
    Error error;
    CreatureDef def = {
        CREATURE_MOUSE, position, {speed, FIXED(2), awareness, FIXED(10), FIXED(1), FIXED(1000)}};
    assert_true(world_place_creature(range->world, &def, &error));
}

static Standing run_and_close(const Range *range, int ticks) {
    for (int tick = 0; tick < ticks; tick++) {
        world_step(range->world, NULL, 0);
    }
    Standing standing = world_standing(range->world, 0);
    world_destroy(range->world);
    return standing;
}

TEST(fastest_head_hits_a_pebble_in_its_way_and_none_beside_it) {
    for (uint64_t seed = 0; seed < TRIES; seed++) {
        Range range = open_range(seed, true);
        Fixed aside = draw(&range, -8, 8);
        place_runner(&range);
        place_rock(&range, place_at(&range, 0, aside), FIXED(2));
        DeathCause cause = run_and_close(&range, 6).last_cause;
        if (fabs(fabs(units(aside)) - 4) > 0.1) {
            assert_int_equal(cause, abs_i32(aside) < FIXED(4) ? DEATH_ROCK : DEATH_NONE);
        }
    }
}

TEST(fastest_head_hits_a_thin_body) {
    for (uint64_t seed = 0; seed < TRIES; seed++) {
        Range range = open_range(seed, true);
        place_runner(&range);
        place_fence(&range);
        assert_int_equal(run_and_close(&range, 6).last_cause, DEATH_RIVAL);
    }
}

TEST(fastest_heads_cannot_swap_places) {
    for (uint64_t seed = 0; seed < TRIES; seed++) {
        Range range = open_range(seed, true);
        place_runner(&range);
        place_snake(&range, 1, place_at(&range, draw(&range, 200, 400), 0), ANGLE_HALF, FIXED(120));
        assert_int_equal(run_and_close(&range, 6).last_cause, DEATH_RIVAL);
    }
}

TEST(fastest_head_eats_a_mouse_in_its_way) {
    for (uint64_t seed = 0; seed < TRIES; seed++) {
        Range range = open_range(seed, true);
        place_runner(&range);
        place_mouse(&range, place_at(&range, 0, draw(&range, -2, 2)), FIXED(45), 0);
        assert_int_equal(run_and_close(&range, 6).meals, 1);
    }
}

/* How far beyond the spot the mouse is, by its distances from two places on the heading. */
static double mouse_ahead(const Range *range) {
    assert_int_equal(world_creature_count(range->world), 1);
    Vec mouse = world_inspect_creature(range->world, 0).position;
    double behind = gap_between(&range->arena, mouse, place_at(range, -FIXED(500), 0));
    double before = gap_between(&range->arena, mouse, place_at(range, FIXED(500), 0));
    return (behind * behind - before * before) / 2000;
}

static void drive_mouse_at_the_spot(Range *range) {
    place_snake(range, 0, place_at(range, -FIXED(700), 0), ANGLE_HALF, FIXED(10));
    Fixed behind = draw(range, 50, 600);
    place_mouse(range, place_at(range, -behind, draw(range, -5, 5)), FIXED(CREATURE_SPEED_MAX),
                FIXED(1000));
    for (int tick = 0; tick < 4; tick++) {
        world_step(range->world, NULL, 0);
        assert_true(mouse_ahead(range) < 0);
    }
    assert_true(mouse_ahead(range) > -10);
    world_destroy(range->world);
}

TEST(fastest_mouse_is_stopped_by_a_thin_body) {
    for (uint64_t seed = 0; seed < TRIES; seed++) {
        Range range = open_range(seed, false);
        place_fence(&range);
        drive_mouse_at_the_spot(&range);
    }
}

TEST(fastest_mouse_is_stopped_by_a_row_of_pebbles) {
    for (uint64_t seed = 0; seed < TRIES; seed++) {
        Range range = open_range(seed, false);
        for (int32_t left = -200; left <= 200; left += 4) {
            place_rock(&range, place_at(&range, 0, FIXED(left)), FIXED(2));
        }
        drive_mouse_at_the_spot(&range);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(fastest_head_hits_a_pebble_in_its_way_and_none_beside_it),
        cmocka_unit_test(fastest_head_hits_a_thin_body),
        cmocka_unit_test(fastest_heads_cannot_swap_places),
        cmocka_unit_test(fastest_head_eats_a_mouse_in_its_way),
        cmocka_unit_test(fastest_mouse_is_stopped_by_a_thin_body),
        cmocka_unit_test(fastest_mouse_is_stopped_by_a_row_of_pebbles),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
