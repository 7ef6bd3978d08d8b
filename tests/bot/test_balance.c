/* A short sample of each study keeps the default rules true to their goals. */
#include <string.h>

#include "tests/unit.h"
#include "tools/balance/study.h"

typedef void (*StudyFunction)(const Study *study, Report *report);

static Report run(StudyFunction function, Rules rules, uint32_t effort) {
    Report report = {.seed = 1};
    function(&(Study){.rules = rules, .seed = 1, .effort = effort}, &report);
    return report;
}

static void assert_goals_are_met(StudyFunction function, uint32_t effort) {
    Report report = run(function, rules_default(), effort);
    if (report.measure_count == 0 || report_goals_missed(&report) > 0) {
        report_write_table(&report, stderr);
        fail();
    }
}

static bool misses(StudyFunction function, const char *rule, const char *value, const char *name) {
    Error error;
    Rules rules = rules_default();
    assert_true(rules_parse(&rules, rule, value, &error));
    Report report = run(function, rules, 5);
    for (uint32_t i = 0; i < report.measure_count; i++) {
        if (strcmp(report.measures[i].name, name) == 0) {
            return !measure_is_met(&report.measures[i]);
        }
    }
    return false;
}

TEST(short_snakes_chase_and_long_ones_have_to_trap) {
    assert_goals_are_met(study_catch_rates, 50);
}

TEST(trapping_pays_in_a_full_room_and_circling_does_not) {
    assert_goals_are_met(study_rounds, 25);
}

TEST(latecomers_get_to_eat) {
    assert_goals_are_met(study_latecomers, 10);
}

TEST(a_solo_run_ends_within_minutes) {
    assert_goals_are_met(study_survival, 15);
}

TEST(a_lone_trapper_gets_through_fewer_waves_on_each_harder_level) {
    assert_goals_are_met(study_waves, 22);
}

TEST(rules_that_spoil_the_game_miss_their_goals) {
    assert_true(misses(study_catch_rates, "tier_max", "1", "chaser_catches_1400"));
    assert_true(misses(study_catch_rates, "snake_speed", "60", "chaser_catches_120"));
    assert_true(misses(study_rounds, "hunger_seconds", "3", "early_deaths"));
    assert_true(misses(study_latecomers, "mouse_quota", "0", "latecomers_fed"));
    assert_true(misses(study_survival, "meal_hunger", "0", "survival_median"));
}

TEST(a_goal_that_could_not_be_measured_is_missed) {
    assert_true(misses(study_catch_rates, "max_length", "1000", "chaser_catches_1400"));
}

TEST(the_median_of_an_even_count_lies_between_the_middle_two) {
    assert_near(median_of((uint32_t[]){9, 1, 4}, 3), 4, 0);
    assert_near(median_of((uint32_t[]){9, 1, 4, 5}, 4), 4.5, 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(short_snakes_chase_and_long_ones_have_to_trap),
        cmocka_unit_test(trapping_pays_in_a_full_room_and_circling_does_not),
        cmocka_unit_test(latecomers_get_to_eat),
        cmocka_unit_test(a_solo_run_ends_within_minutes),
        cmocka_unit_test(a_lone_trapper_gets_through_fewer_waves_on_each_harder_level),
        cmocka_unit_test(rules_that_spoil_the_game_miss_their_goals),
        cmocka_unit_test(a_goal_that_could_not_be_measured_is_missed),
        cmocka_unit_test(the_median_of_an_even_count_lies_between_the_middle_two),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
