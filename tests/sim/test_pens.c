/* What a scenario cannot see of pens: each player's marks, and saves. */
#include <stdlib.h>
#include <string.h>

#include "base/random.h"
#include "sim/loop.h"
#include "tests/sim/scene.h"

enum { SIDE_TICKS = 60, SQUARE_TICKS = 200 };

/* So many snakes have just drawn the same square round one mouse. Another is far away. */
static World *mouse_penned_by(Seat snakes) {
    World *world = stage("seats=4 rivals=ghost pen_points_max=6");
    for (Seat seat = 0; seat < snakes; seat++) {
        put_snake(world, seat, at(0, 0), 0, 1000);
    }
    put_snake(world, snakes, at(0, -1000), 0, 120);
    put_bait(world, at(-58, 100));
    for (int tick = 0; tick < SQUARE_TICKS; tick++) {
        Angle target = (Angle)((tick / SIDE_TICKS + 1) * ANGLE_QUARTER);
        Command commands[] = {{COMMAND_STEER, 0, target, 0}, {COMMAND_STEER, 1, target, 0}};
        world_step(world, commands, snakes);
    }
    assert_int_equal(world_view_all(world)->pen_count, snakes);
    return world;
}

static uint8_t marks_for(World *world, Seat seat) {
    ViewCreature seen = world_view_all(world)->creatures[0];
    world_mark_for(world, seat, &seen, 1);
    return seen.marks;
}

TEST(prey_is_spent_for_whoever_penned_it_and_for_everybody_while_two_pens_hold_it) {
    World *world = mouse_penned_by(1);
    assert_int_equal(marks_for(world, 0), MARK_PENNED | MARK_SPENT);
    assert_int_equal(marks_for(world, 1), MARK_PENNED);
    world_destroy(world);

    world = mouse_penned_by(2);
    assert_int_equal(marks_for(world, 2), MARK_PENNED | MARK_SPENT);
    leave(world, 1);
    assert_int_equal(marks_for(world, 2), MARK_PENNED);
    world_destroy(world);
}

typedef struct Damage {
    const char *field;
    uint8_t *bytes;
} Damage;

static void damage_field(const WorldField *field, void *context) {
    Damage *damage = context;
    if (strcmp(field->name, damage->field) == 0 && field->value != 0) {
        damage->bytes[field->offset + 2] ^= 1;
    }
}

/* No snapshot can hold such a wall. */
TEST(a_save_with_a_wall_off_its_trail_or_prey_in_a_pen_never_closed_is_refused) {
    static const char *const fields[] = {"pen_oldest", "pen_newest", "pen"};
    World *world = reload(mouse_penned_by(1));
    for (size_t i = 0; i < COUNT_OF(fields); i++) {
        size_t size = 0;
        Damage damage = {fields[i], save_of(world, &size)};
        world_visit_fields(world, damage_field, &damage);
        Error error;
        assert_null(world_load(damage.bytes, size, &error));
        assert_non_null(strstr(error.text, fields[i]));
        free(damage.bytes);
    }
    world_destroy(world);
}

/* Returns whether the newest point closes a loop. */
static bool assert_enclosed_prey_is_spent(World *world) {
    const View *view = world_view_all(world);
    const ViewSnake *snake = &view->snakes[0];
    Motion motion = motion_from_rules(world_rules(world));
    Loop loop;
    if (!loop_find(&motion, &snake->trail, snake->length - snake->growth,
                   loop_touching(world_rules(world)), &loop)) {
        return false;
    }
    for (const ViewCreature *prey = view->creatures; prey < view->creatures + view->creature_count;
         prey++) {
        if (loop_encloses(&motion.arena, &snake->trail, &loop, prey->position)) {
            assert_true(prey->marks & MARK_SPENT);
        }
    }
    return true;
}

static World *field_of_bait(const char *settings) {
    enum { REACH = 300, APART = 50, ASIDE = APART / 2 };
    World *world = stage(settings);
    Arena arena = rules_arena(world_rules(world));
    Vec middle = arena.wraps ? at(-2000, -2000) : at(0, 0); /* where any seams cross */
    put_snake(world, 0, middle, 0, 1500);
    for (int x = -REACH; x <= REACH; x += APART) {
        for (int y = -REACH; y <= REACH; y += APART) {
            put_bait(world, arena_wrap(&arena, vec_add(middle, at(x, y + ASIDE))));
        }
    }
    run(world, PEN_AGE_TICKS, EVENT_PEN);
    return world;
}

/* The world looks for a loop only when it cannot rule one out. This looks at every point. */
TEST(no_loop_of_a_wandering_snake_is_overlooked) {
    static const char *const settings[] = {
        "seats=1 pen_points_max=6",
        "seats=1 pen_points_max=6 mode=waves",
        "seats=1 pen_points_max=6 difficulty=frenzy body_radius=3",
        "seats=1 pen_points_max=6 snake_turn_rate=900 body_radius=16",
    };
    for (size_t setting = 0; setting < COUNT_OF(settings); setting++) {
        uint32_t loops = 0;
        for (uint64_t seed = 1; seed <= 30; seed++) {
            World *world = field_of_bait(settings[setting]);
            Random random = random_seeded(seed, setting);
            double angle = 0;
            double turn = 0;
            for (int tick = 0; tick < 300; tick++) {
                turn = tick % 25 == 0 ? random_between(&random, -20, 70) / 10.0 : turn;
                angle += turn;
                steer(world, 0, angle);
                loops +=
                    world_self(world, 0).lay_phase == 0 && assert_enclosed_prey_is_spent(world);
            }
            world_destroy(world);
        }
        assert_true(loops > 50);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(
            prey_is_spent_for_whoever_penned_it_and_for_everybody_while_two_pens_hold_it),
        cmocka_unit_test(a_save_with_a_wall_off_its_trail_or_prey_in_a_pen_never_closed_is_refused),
        cmocka_unit_test(no_loop_of_a_wandering_snake_is_overlooked),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
