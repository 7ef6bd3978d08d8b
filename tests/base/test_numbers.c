#include <math.h>

#include "base/angle.h"
#include "base/check.h"
#include "base/random.h"
#include "base/tick.h"
#include "tests/unit.h"

static const double RADIANS_PER_STEP = 6.283185307179586 / ANGLE_FULL;

TEST(every_angle_gives_its_direction_and_comes_back) {
    for (int32_t angle = 0; angle < ANGLE_FULL; angle++) {
        Vec v = vec_from_angle((Angle)angle, FIXED(1000));
        assert_near(v.x, cos(angle * RADIANS_PER_STEP) * FIXED(1000), 1);
        assert_near(v.y, sin(angle * RADIANS_PER_STEP) * FIXED(1000), 1);
        assert_int_equal(vec_angle(v), angle);
    }
}

TEST(turning_goes_the_short_way_and_never_overshoots) {
    Angle from = angle_from_degrees(FIXED(170));
    Angle to = angle_from_degrees(FIXED(-170));
    assert_int_equal(angle_turn_toward(from, to, 100), from + 100);
    assert_int_equal(angle_turn_toward(to, from, 100), to - 100);
    assert_int_equal(angle_turn_toward(from, to, 20000), to);
    assert_int_equal(angle_to_degrees(ANGLE_HALF), FIXED(180));
}

TEST(square_root_rounds_down) {
    Random random = random_seeded(1, 0);
    for (int i = 0; i < 100000; i++) {
        uint64_t root = (random_u64(&random) >> (32 + i % 32)) | 1;
        assert_int_equal(square_root(root * root), root);
        assert_int_equal(square_root(root * root - 1), root - 1);
    }
    assert_int_equal(square_root(UINT64_MAX), UINT32_MAX);
}

TEST(three_decimals_survive_a_round_trip) {
    const char *numbers[] = {"0", "100", "1.8", "-0.001", "-12.345", "524287.999"};
    for (size_t i = 0; i < COUNT_OF(numbers); i++) {
        Fixed value;
        char text[FIXED_TEXT_MAX];
        assert_true(fixed_parse(numbers[i], &value));
        assert_string_equal(fixed_format(value, text), numbers[i]);
    }
}

TEST(what_is_no_number_is_refused) {
    const char *texts[] = {"", "-", ".", "1,5", "1e3", "2 ", "524288", "99999999999999999999999"};
    for (size_t i = 0; i < COUNT_OF(texts); i++) {
        Fixed value;
        assert_false(fixed_parse(texts[i], &value));
    }
}

TEST(draws_cover_their_range_and_stay_in_it) {
    Random random = random_seeded(7, 0);
    int seen[5] = {0};
    for (int i = 0; i < 5000; i++) {
        int32_t draw = random_between(&random, -2, 2);
        assert_near(draw, 0, 2);
        seen[draw + 2]++;
    }
    for (size_t i = 0; i < COUNT_OF(seen); i++) {
        assert_near(seen[i], 1000, 120);
    }
}

TEST(ticks_compare_across_their_wrap) {
    assert_int_equal(tick_since(2, UINT32_MAX), 3);
    assert_int_equal(tick_since(UINT32_MAX, 2), -3);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_angle_gives_its_direction_and_comes_back),
        cmocka_unit_test(turning_goes_the_short_way_and_never_overshoots),
        cmocka_unit_test(square_root_rounds_down),
        cmocka_unit_test(three_decimals_survive_a_round_trip),
        cmocka_unit_test(what_is_no_number_is_refused),
        cmocka_unit_test(draws_cover_their_range_and_stay_in_it),
        cmocka_unit_test(ticks_compare_across_their_wrap),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
