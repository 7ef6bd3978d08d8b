/* The loop that a held turn key lays, in a real world. */
#include <stdio.h>
#include <stdlib.h>

#include "client/core/steering_state.h"
#include "sim/species.h"
#include "tests/client/puppet.h"

enum { TRIES = 90, REACTION_TICKS = 12, STRIKE_TICKS = 5 * TICKS_PER_SECOND };

typedef struct Attempt {
    World *world;
    Motion motion;
    Steering steering;
    Microseconds now;
    uint32_t pens;
} Attempt;

static Attempt begin_attempt(int32_t length, uint64_t seed) {
    Rules rules = rules_of_edition(2, MODE_HUNT);
    rules.arena_width = rules.arena_height = FIXED(4000);
    Attempt attempt = {world_create(&(WorldDef){.rules = rules, .seed = seed, .spawns_off = true}),
                       .motion = motion_from_rules(&rules)};
    assert_true(
        world_place_snake(attempt.world, 0, 1, &(SnakeDef){.length = FIXED(length)}, &(Error){0}));
    return attempt;
}

static const View *view_of(Attempt *attempt) {
    return world_view_from(attempt->world, 0);
}

static void run(Attempt *attempt, uint32_t ticks) {
    for (uint32_t tick = 0; tick < ticks; tick++) {
        const View *view = view_of(attempt);
        attempt->now += SECONDS(1) / TICKS_PER_SECOND;
        vicinity_see(&attempt->steering.around, world_rules(attempt->world), &attempt->motion,
                     view);
        Command steer = {COMMAND_STEER,
                         .target = steering_step(&attempt->steering, &attempt->motion,
                                                 view->self.head, attempt->now)};
        world_step(attempt->world, &steer, 1);
    }
    attempt->pens = world_standing(attempt->world, 0).feats.pens;
}

static void key(Attempt *attempt, SteerKey which, bool down) {
    steering_key(&attempt->steering, which, down, attempt->now);
}

static bool has_eaten(const Attempt *attempt) {
    return world_standing(attempt->world, 0).meals > 0;
}

/* From the head; nothing once the mouse is gone. */
static Point way_to_mouse(Attempt *attempt) {
    const View *view = view_of(attempt);
    return view->creature_count > 0
               ? point_between(&attempt->motion.arena, view->self.head.position,
                               view->creatures[0].position)
               : (Point){0, 0};
}

/* With the four direction keys, ten times a second, toward where the mouse was a reaction time ago.
 */
static void strike(Attempt *attempt, SteerKey turn) {
    Vec seen[REACTION_TICKS];
    for (uint32_t tick = 0; tick < STRIKE_TICKS && view_of(attempt)->creature_count > 0; tick++) {
        const View *view = view_of(attempt);
        Vec *mouse = &seen[tick % REACTION_TICKS];
        if (tick >= REACTION_TICKS && tick % 6 == 0) {
            Point way = point_between(&attempt->motion.arena, view->self.head.position, *mouse);
            float least = 0.38F * point_norm(way);
            key(attempt, turn, false);
            key(attempt, STEER_RIGHT, way.x > least);
            key(attempt, STEER_LEFT, way.x < -least);
            key(attempt, STEER_UP, way.y > least);
            key(attempt, STEER_DOWN, way.y < -least);
        }
        *mouse = view->creatures[0].position;
        run(attempt, 1);
    }
}

/* A mouse of the snake's own tier that is too fast to run down, and otherwise as the game draws it.
 */
static void put_fast_mouse(Attempt *attempt, int32_t length, Point place) {
    const Rules *rules = world_rules(attempt->world);
    CreatureDef mouse = creature_def(CREATURE_MOUSE, point_to_vec(place));
    mouse.traits.speed =
        fixed_from_float(45 * fixed_to_float(species_snake_tier(rules, FIXED(length))));
    mouse.traits.run_multiplier = FIXED(23) / 10;
    assert_true(2.3F * fixed_to_float(mouse.traits.speed) > fixed_to_float(rules->snake_speed));
    assert_true(world_place_creature(attempt->world, &mouse, &(Error){0}) != 0);
}

typedef struct Tally {
    uint32_t pens, catches;
} Tally;

/* A person passes beside a mouse, holds the key on its side from about when it is abreast until
   the snake has come round, and then strikes. */
static void play_once(uint32_t seed, bool tight, Tally *tally) {
    static const int32_t LENGTHS[] = {900, 1500, 2200};
    Attempt attempt = begin_attempt(LENGTHS[seed % 3], seed);
    float side = seed % 2 == 0 ? 1 : -1;
    put_fast_mouse(&attempt, LENGTHS[seed % 3], (Point){300, side * (float)(100 + seed * 37 % 80)});
    float early = (float)(seed * 53 % 100) - 30;
    while (way_to_mouse(&attempt).x > early && view_of(&attempt)->tick < 300) {
        run(&attempt, 1);
    }
    SteerKey turn = way_to_mouse(&attempt).y > 0 ? STEER_TURN_LEFT : STEER_TURN_RIGHT;
    if (tight) {
        key(&attempt, turn, true);
        key(&attempt, turn, false);
    }
    key(&attempt, turn, true);
    for (int32_t turned = 0; abs(turned) < ANGLE_FULL * 9 / 8 && attempt.pens == 0;) {
        Angle before = view_of(&attempt)->self.head.angle;
        run(&attempt, 1);
        turned += angle_offset(before, view_of(&attempt)->self.head.angle);
        assert_true(world_standing(attempt.world, 0).alive);
    }
    tally->pens += attempt.pens > 0;
    strike(&attempt, turn);
    tally->catches += has_eaten(&attempt);
    world_destroy(attempt.world);
}

TEST(a_held_key_pens_and_catches_mice_that_a_hard_turn_does_not) {
    Tally hard = {0}, lap = {0};
    for (uint32_t seed = 0; seed < TRIES; seed++) {
        play_once(seed, true, &hard);
        play_once(seed, false, &lap);
    }
    printf("Of %d tries, a hard turn pens %u and catches %u; a lap pens %u and catches %u.\n",
           TRIES, hard.pens, hard.catches, lap.pens, lap.catches);
    assert_in_range(hard.catches, 0, TRIES / 10);
    assert_in_range(lap.pens, TRIES * 2 / 3, TRIES);
    assert_in_range(lap.catches, TRIES * 2 / 3, TRIES);
}

/* Holds the left key, and gives how far to the left of its start the head gets. */
static float width_of_lap(Attempt *attempt) {
    float start = fixed_to_float(view_of(attempt)->self.head.position.y), width = 0;
    key(attempt, STEER_TURN_LEFT, true);
    for (int tick = 0; tick < 600; tick++) {
        run(attempt, 1);
        width = fmaxf(width, fixed_to_float(view_of(attempt)->self.head.position.y) - start);
    }
    assert_int_equal(world_standing(attempt->world, 0).deaths, 0);
    world_destroy(attempt->world);
    return width;
}

TEST(a_lap_grows_with_the_snake_until_it_is_beyond_a_mouses_notice) {
    const int32_t widths[][2] = {{120, 86}, {300, 86}, {800, 216}, {1500, 264}, {4000, 264}};
    for (size_t i = 0; i < 5; i++) {
        Attempt attempt = begin_attempt(widths[i][0], 1);
        assert_near(width_of_lap(&attempt), widths[i][1], 5);
    }
}

TEST(a_tap_and_a_double_press_turn_hard_at_any_length) {
    Attempt attempt = begin_attempt(2000, 1);
    key(&attempt, STEER_TURN_LEFT, true);
    run(&attempt, 8);
    key(&attempt, STEER_TURN_LEFT, false);
    run(&attempt, 6);
    assert_near(fixed_to_float(angle_to_degrees(view_of(&attempt)->self.head.angle)), 32, 0.1);
    assert_true(width_of_lap(&attempt) < 87);
}

TEST(a_lap_shrinks_to_keep_clear_of_a_rock_and_of_a_wall) {
    Attempt attempt = begin_attempt(2000, 1);
    PropDef rock = {PROP_ROCK, {0, FIXED(264)}, FIXED(40)};
    assert_true(world_place_prop(attempt.world, &rock, &(Error){0}) != 0);
    assert_in_range(width_of_lap(&attempt), 120, 214);

    attempt = begin_attempt(2000, 1);
    run(&attempt, (2000 - 110) / 3);
    assert_in_range(width_of_lap(&attempt), 120, 200);
}

TEST(a_lap_closes_as_a_pen_through_a_slow_connection) {
    Puppet *puppet = puppet_playing("start_length=1500 pen_points_max=6", 100);
    puppet_put_mouse(puppet, 90, 150, 100);
    puppet_run(puppet, 0.3);
    steering_key(client_steering(puppet->client), STEER_TURN_LEFT, true, puppet->now);
    assert_int_equal(puppet_run_until(puppet, CUE_PEN).amount, 1);
    puppet_run(puppet, 0.5);
    assert_int_equal(world_standing(puppet->world, 0).feats.pens, 1);
    puppet_destroy(puppet);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_held_key_pens_and_catches_mice_that_a_hard_turn_does_not),
        cmocka_unit_test(a_lap_grows_with_the_snake_until_it_is_beyond_a_mouses_notice),
        cmocka_unit_test(a_tap_and_a_double_press_turn_hard_at_any_length),
        cmocka_unit_test(a_lap_shrinks_to_keep_clear_of_a_rock_and_of_a_wall),
        cmocka_unit_test(a_lap_closes_as_a_pen_through_a_slow_connection),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
