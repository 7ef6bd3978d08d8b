#include "client/app/pacer.h"

#include <stdbool.h>

#include "base/random.h"
#include "tests/unit.h"

/* Wake-ups that are up to a third of a frame late. */
static void check_even_steps(uint32_t rate) {
    Random random = random_seeded(1, rate);
    Pacer pacer = {0};
    double period = (double)SECONDS(1) / rate;
    Microseconds before = 0;
    for (uint32_t frame = 0; frame < 600; frame++) {
        Microseconds woke = SECONDS(9) + (Microseconds)(frame * period) +
                            random_below(&random, (uint32_t)(period / 3));
        Microseconds time = pacer_frame_time(&pacer, woke);
        assert_near(time, woke, period / 2);
        if (frame > 100) {
            assert_near(time - before, period, period * 0.05);
        }
        before = time;
    }
}

TEST(uneven_wake_ups_give_even_frames_at_any_refresh_rate) {
    check_even_steps(30);
    check_even_steps(60);
    check_even_steps(144);
    check_even_steps(360);
}

TEST(time_follows_a_stall_at_once_and_never_goes_back) {
    Random random = random_seeded(2, 0);
    Pacer pacer = {0};
    Microseconds now = SECONDS(9), before = 0;
    for (uint32_t frame = 1; frame < 2000; frame++) {
        bool stalls = frame % 200 == 0;
        now += stalls ? SECONDS(3) : random_below(&random, 40000);
        Microseconds time = pacer_frame_time(&pacer, now);
        assert_true(time >= before);
        assert_true(!stalls || time == now);
        before = time;
    }
}

TEST(a_frame_rests_only_if_presenting_did_not_wait) {
    Pacer pacer = {0};
    pacer_frame_time(&pacer, SECONDS(9));
    assert_near(pacer_rest(&pacer, SECONDS(9) + 2000, 60), 14400, 400);
    assert_int_equal(pacer_rest(&pacer, SECONDS(9) + 16600, 60), 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(uneven_wake_ups_give_even_frames_at_any_refresh_rate),
        cmocka_unit_test(time_follows_a_stall_at_once_and_never_goes_back),
        cmocka_unit_test(a_frame_rests_only_if_presenting_did_not_wait),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
