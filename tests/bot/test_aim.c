/* Steering to a destination, checked against the closed form of the shortest path. */
#include <math.h>

#include "bot/bot.h"
#include "tests/unit.h"

#define PI 3.14159265358979323846

static Motion motion_at(Difficulty difficulty) {
    Rules rules = rules_default();
    rules.difficulty = (int32_t)difficulty;
    return motion_from_rules(&rules);
}

static double units(Fixed value) {
    return (double)value / FIXED_ONE;
}

static double turn_radius(const Motion *motion) {
    return units(motion->step) / (motion->max_turn * 2 * PI / ANGLE_FULL);
}

static double within_a_turn(double radians) {
    return radians - 2 * PI * floor(radians / (2 * PI) + 1e-9);
}

/* From the origin, facing right: an arc and a line, or two arcs for a point inside the circle. */
static double shortest_way(double x, double y, double radius) {
    y = fabs(y);
    double from_inner = hypot(x, y - radius);
    if (from_inner >= radius) {
        double line = sqrt(from_inner * from_inner - radius * radius);
        return line + radius * within_a_turn(atan2(x, radius - y) - atan2(line, radius));
    }
    double from_outer = hypot(x, y + radius) / radius;
    double away = atan2(x, y + radius) + acos((3 + from_outer * from_outer) / (4 * from_outer));
    return radius * (away + 2 * PI - acos((5 - from_outer * from_outer) / 4));
}

static double way_taken(const Motion *motion, Pose head, Vec destination) {
    int ticks = 0;
    while (arena_distance_squared(&motion->arena, head.position, destination) >
           fixed_squared(motion->step)) {
        head = motion_step_head(motion, head, bot_aim_at(motion, head, destination));
        assert_true(++ticks < 1000);
    }
    return ticks * units(motion->step);
}

TEST(every_destination_is_reached_by_the_shortest_way) {
    for (int difficulty = 0; difficulty < DIFFICULTY_COUNT; difficulty++) {
        Motion motion = motion_at((Difficulty)difficulty);
        double step = units(motion.step);
        for (int x = -150; x <= 150; x += 7) {
            for (int y = -150; y <= 150; y += 7) {
                /* Turning before moving puts the real circles half a step back. */
                double best = shortest_way(x + step / 2, y, turn_radius(&motion));
                double taken = way_taken(&motion, (Pose){{0, 0}, 0}, (Vec){FIXED(x), FIXED(y)});
                if (taken > best + 2 * step) {
                    fail_msg("to %d %d took %g, not %g", x, y, taken, best);
                }
            }
        }
    }
}

TEST(a_destination_inside_the_turning_circle_is_reached_by_turning_away_first) {
    Motion motion = motion_at(DIFFICULTY_NORMAL);
    for (int degrees = -180; degrees < 180; degrees += 15) {
        Pose head = {{FIXED(70), FIXED(-30)}, angle_from_degrees(FIXED(degrees))};
        Vec left =
            vec_add(head.position, vec_from_angle(angle_add(head.angle, ANGLE_QUARTER), FIXED(30)));
        assert_true(angle_offset(head.angle, bot_aim_at(&motion, head, left)) < 0);
        assert_true(way_taken(&motion, head, left) < 2 * PI * turn_radius(&motion));
    }
}

TEST(the_shortest_way_may_cross_a_seam) {
    Motion motion = motion_at(DIFFICULTY_NORMAL);
    motion.arena = (Arena){FIXED(1600), FIXED(1000), true};
    Pose head = {{FIXED(750), FIXED(450)}, ANGLE_QUARTER / 2};
    assert_near(way_taken(&motion, head, (Vec){FIXED(-750), FIXED(-450)}), 141, 6);
}

TEST(a_head_that_has_arrived_stays_near_its_destination) {
    Motion motion = motion_at(DIFFICULTY_NORMAL);
    Pose head = {{0, 0}, 0};
    for (int tick = 0; tick < 2000; tick++) {
        head = motion_step_head(&motion, head, bot_aim_at(&motion, head, (Vec){0, 0}));
        assert_true(units(vec_length(head.position)) < 2.5 * turn_radius(&motion));
    }
}

TEST(aiming_around_a_point_settles_on_a_steady_circle) {
    for (int difficulty = 0; difficulty < DIFFICULTY_COUNT; difficulty++) {
        Motion motion = motion_at((Difficulty)difficulty);
        Vec centre = {FIXED(100), FIXED(50)};
        Pose head = {centre, angle_from_degrees(FIXED(40 * difficulty))};
        for (int tick = 0; tick < 900; tick++) {
            head = motion_step_head(&motion, head, bot_aim_around(&motion, head, centre));
            if (tick > 300) {
                double distance = units(vec_length(vec_sub(head.position, centre)));
                assert_near(distance, 1.125 * turn_radius(&motion), 3);
            }
        }
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_destination_is_reached_by_the_shortest_way),
        cmocka_unit_test(a_destination_inside_the_turning_circle_is_reached_by_turning_away_first),
        cmocka_unit_test(the_shortest_way_may_cross_a_seam),
        cmocka_unit_test(a_head_that_has_arrived_stays_near_its_destination),
        cmocka_unit_test(aiming_around_a_point_settles_on_a_steady_circle),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
