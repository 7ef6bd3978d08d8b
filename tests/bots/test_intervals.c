#include <math.h>

#include "base/check.h"
#include "tests/unit.h"
#include "tools/sim/intervals.h"

TEST(a_mean_gets_the_margin_of_the_printed_tables_of_t) {
    const struct {
        uint32_t count;
        double t;
    } table[] = {{2, 12.706}, {3, 4.303}, {4, 3.182}, {11, 2.228}, {30, 2.045}, {100001, 1.960}};
    for (size_t i = 0; i < COUNT_OF(table); i++) {
        ConfidenceInterval interval = interval_of_mean(50, sqrt(table[i].count), table[i].count);
        assert_near(interval.low, 50 - table[i].t, 0.001);
        assert_near(interval.high, 50 + table[i].t, 0.001);
    }
}

TEST(a_share_of_none_or_all_is_still_uncertain) {
    assert_near(interval_of_share(0, 10).low, 0, 1e-9);
    assert_near(interval_of_share(0, 10).high, 0.2775, 0.0001);
    assert_near(interval_of_share(10, 10).low, 0.7225, 0.0001);
    assert_near(interval_of_share(50, 100).low, 0.4038, 0.0001);
    assert_near(interval_of_share(50, 100).high, 0.5962, 0.0001);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_mean_gets_the_margin_of_the_printed_tables_of_t),
        cmocka_unit_test(a_share_of_none_or_all_is_still_uncertain),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
