/* What a scenario cannot see of pens: each player's marks, and saves. */
#include <stdlib.h>
#include <string.h>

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

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(
            prey_is_spent_for_whoever_penned_it_and_for_everybody_while_two_pens_hold_it),
        cmocka_unit_test(a_save_with_a_wall_off_its_trail_or_prey_in_a_pen_never_closed_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
