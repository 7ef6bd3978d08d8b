#include "client/core/point.h"
#include "client/core/prediction.h"
#include "tests/unit.h"

enum { FIRST_TICK = 100, LEAD = 15 };

typedef struct Rig {
    Prediction prediction;
    Steering steering;
    Motion motion;
} Rig;

static Angle degrees(int32_t count) {
    return angle_add(0, count * ANGLE_FULL / 360);
}

static void hear_heading(Rig *rig, Angle heading) {
    View view = {.tick = FIRST_TICK, .self = {.snake = 1, .head = {.angle = heading}}};
    view.round.phase = ROUND_PLAYING;
    prediction_rebase(&rig->prediction, &rig->motion, &view);
}

/* The snake starts at the origin, heading right. */
static Rig make_rig(Fixed turn_rate, Angle target) {
    Rules rules = rules_default();
    rules.snake_turn_rate = turn_rate;
    Rig rig = {.motion = motion_from_rules(&rules)};
    hear_heading(&rig, 0);
    prediction_decide(&rig.prediction, &rig.motion, &rig.steering, FIRST_TICK, 0);
    steering_set_target(&rig.steering, target);
    return rig;
}

static Pose head_after(Rig *rig, uint32_t ticks) {
    prediction_decide(&rig->prediction, &rig->motion, &rig->steering, FIRST_TICK + ticks, 0);
    return course_last(&rig->prediction.course);
}

TEST(a_u_turn_goes_the_way_that_was_drawn_though_the_heading_was_a_little_wrong) {
    for (int32_t side = -1; side <= 1; side += 2) {
        Rig rig = make_rig(FIXED(240), degrees(side * 178));
        Pose drawn = head_after(&rig, LEAD);
        assert_true(side * drawn.position.y > FIXED(15));
        hear_heading(&rig, degrees(-side * 4));
        Pose corrected = head_after(&rig, LEAD);
        assert_near(distance_between(&rig.motion.arena, drawn.position, corrected.position), 3, 1);
    }
}

TEST(a_head_moves_exactly_as_if_it_were_given_the_players_own_target) {
    const Fixed turn_rates[] = {FIXED(240), FIXED(3600)};
    for (uint32_t trial = 0; trial < 48; trial++) {
        Angle target = degrees((int32_t)trial / 2 * 15);
        Rig rig = make_rig(turn_rates[trial % 2], target);
        Pose expected = {0};
        for (uint32_t tick = 1; tick <= 50; tick++) {
            expected = motion_step_head(&rig.motion, expected, target);
            Pose head = head_after(&rig, tick);
            assert_true(vec_equal(head.position, expected.position) &&
                        head.angle == expected.angle);
        }
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(
            a_u_turn_goes_the_way_that_was_drawn_though_the_heading_was_a_little_wrong),
        cmocka_unit_test(a_head_moves_exactly_as_if_it_were_given_the_players_own_target),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
