#include "server/host/pace.h"
#include "tests/unit.h"

static int run_ticks(Pace *pace, Microseconds now) {
    int count = 0;
    for (Microseconds due; pace_begin_tick(pace, now, &due); count++) {
        assert_true(due <= now);
        pace_end_tick(pace, 300);
    }
    return count;
}

TEST(an_hour_of_whole_millisecond_timers_has_exactly_60_ticks_a_second) {
    Pace pace = {0};
    pace_start(&pace, 5);
    for (Microseconds now = 5; now < SECONDS(3600);
         now = (pace_deadline(&pace) / 1000 + 1) * 1000) {
        assert_int_equal(run_ticks(&pace, now), 1);
    }
    assert_int_equal(pace.ticks, 3600 * 60);
    assert_int_equal(pace.late, 0);
    assert_int_equal(pace.buckets[2], pace.ticks);
}

TEST(a_tick_is_late_past_8_ms) {
    Pace pace = {0};
    run_ticks(&pace, pace_deadline(&pace) + 8000);
    assert_int_equal(pace.late, 0);
    run_ticks(&pace, pace_deadline(&pace) + 8001);
    assert_int_equal(pace.late, 1);
}

TEST(a_short_stall_is_caught_up_and_a_long_one_is_skipped) {
    Pace pace = {0};
    assert_int_equal(run_ticks(&pace, MILLISECONDS(100)), 7);
    assert_int_equal(run_ticks(&pace, SECONDS(10) + 10), 1);
    assert_int_equal(pace.ticks + pace.skipped, 601);
}

TEST(load_is_the_share_of_time_spent_working) {
    Pace pace = {0};
    Microseconds now = 0;
    while (!pace_add_work(&pace, now + 7000, now + 10000)) {
        now += 10000;
    }
    assert_int_equal(pace.load_percent, 30);
}

TEST(a_host_that_never_rests_reads_as_full_however_long_its_ticks_are) {
    for (Microseconds tick = MILLISECONDS(20); tick < SECONDS(10); tick *= 2) {
        Pace pace = {0};
        Microseconds now = 0;
        while (!pace_add_work(&pace, now, now + tick)) {
            now += tick;
        }
        assert_int_equal(pace.load_percent, 100);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_hour_of_whole_millisecond_timers_has_exactly_60_ticks_a_second),
        cmocka_unit_test(a_tick_is_late_past_8_ms),
        cmocka_unit_test(a_short_stall_is_caught_up_and_a_long_one_is_skipped),
        cmocka_unit_test(load_is_the_share_of_time_spent_working),
        cmocka_unit_test(a_host_that_never_rests_reads_as_full_however_long_its_ticks_are),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
