/* A tenth of each study, on three other seeds than the manual's, keeps the default rules true to
   their goals and to the shares that docs/balance.md prints. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "tests/unit.h"
#include "tools/balance/study.h"

typedef void (*StudyFunction)(const Study *study, Report *report);

enum { FIRST_SEED = 2, SEEDS = 3, EFFORT = 10 };

static Report run(StudyFunction function, RuleChanges rules, uint64_t seed, uint32_t effort) {
    Report report = {.seed = seed};
    function(&(Study){.rules = rules, .seed = seed, .effort = effort}, &report);
    return report;
}

static double weighted(double a, const Measure *of_a, double b, const Measure *of_b) {
    return a == b ? a : (a * of_a->samples + b * of_b->samples) / (of_a->samples + of_b->samples);
}

/* A goal is pooled too, since that of a level of Waves is the figure of the level before. */
static void pool(Measure *pooled, const Measure *more) {
    pooled->value = weighted(pooled->value, pooled, more->value, more);
    pooled->goal.high = weighted(pooled->goal.high, pooled, more->goal.high, more);
    pooled->samples += more->samples;
}

static double figure_in_the_manual(const char *label) {
    FILE *page = fopen(TESTS_DIR "/../docs/balance.md", "r");
    assert_non_null(page);
    double figure = NAN;
    for (char line[512]; fgets(line, sizeof line, page) != NULL;) {
        if (strncmp(line, label, strlen(label)) == 0 && line[strlen(label)] == ' ') {
            figure = strtod(line + strlen(label), NULL);
        }
    }
    fclose(page);
    return figure;
}

/* Three standard errors, and one sample more, since a share near 0 or 1 has next to none. */
static void assert_is_as_claimed(const Measure *measure) {
    double claim = figure_in_the_manual(measure->label) / 100;
    double chance = 3 * sqrt(claim * (1 - claim) / measure->samples) + 1.0 / measure->samples;
    if (!(fabs(measure->value - claim) <= chance)) {
        fail_msg("%s is %g, and the manual says %g", measure->name, measure->value, claim);
    }
}

static void assert_goals_are_met(StudyFunction function) {
    Report pooled = run(function, (RuleChanges){0}, FIRST_SEED, EFFORT);
    for (uint64_t seed = FIRST_SEED + 1; seed < FIRST_SEED + SEEDS; seed++) {
        Report report = run(function, (RuleChanges){0}, seed, EFFORT);
        for (uint32_t i = 0; i < report.measure_count; i++) {
            pool(&pooled.measures[i], &report.measures[i]);
        }
    }
    if (pooled.measure_count == 0 || report_goals_missed(&pooled) > 0) {
        report_write_table(&pooled, stderr);
        fail();
    }
    for (uint32_t i = 0; i < pooled.measure_count; i++) {
        if (pooled.measures[i].unit == UNIT_SHARE) {
            assert_is_as_claimed(&pooled.measures[i]);
        }
    }
}

/* These studies need hundreds of rounds to tell a goal met from one missed, which is too long for a
   test. So a few rounds are held to the manual's figures, which meet the goals, within what chance
   allows. A score's standard deviation is about half of its mean. */
static void assert_near_the_manual(StudyFunction function, uint32_t effort) {
    Report report = run(function, (RuleChanges){0}, FIRST_SEED, effort);
    assert_true(report.measure_count > 0);
    for (Measure *measure = report.measures; measure < report.measures + report.measure_count;
         measure++) {
        double claim =
            figure_in_the_manual(measure->label) / (measure->unit == UNIT_SHARE ? 100 : 1);
        double chance = measure->unit == UNIT_SHARE
                            ? 3 * sqrt(claim * (1 - claim) / measure->samples)
                            : 3 * claim / sqrt(measure->samples);
        bool is_near = fabs(measure->value - claim) <= chance || measure->goal.type == GOAL_NONE;
        double found = measure->value;
        measure->value = claim;
        if (!is_near || !measure_is_met(measure)) {
            fail_msg("%s is %g, and the manual says %g", measure->name, found, claim);
        }
    }
}

static bool misses(StudyFunction function, const char *rule, const char *value, const char *name) {
    Error error;
    RuleChanges rules = {0};
    assert_true(rule_changes_parse(&rules, rule, value, &error));
    Report report = run(function, rules, 1, 5);
    for (uint32_t i = 0; i < report.measure_count; i++) {
        if (strcmp(report.measures[i].name, name) == 0) {
            return !measure_is_met(&report.measures[i]);
        }
    }
    return false;
}

TEST(short_snakes_chase_and_long_ones_have_to_trap) {
    assert_goals_are_met(study_catch_rates);
}

TEST(trapping_pays_in_a_full_room_and_circling_does_not) {
    assert_goals_are_met(study_rounds);
}

TEST(latecomers_get_to_eat) {
    assert_goals_are_met(study_latecomers);
}

TEST(a_solo_run_ends_within_minutes) {
    assert_goals_are_met(study_survival);
}

TEST(a_lone_trapper_gets_through_fewer_waves_on_each_harder_level) {
    assert_goals_are_met(study_waves);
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

TEST(tactics_rounds_and_teams_go_as_the_manual_says) {
    assert_near_the_manual(study_tactics, 7);
    assert_near_the_manual(study_drama, 4);
    assert_near_the_manual(study_teams, 15);
}

TEST(without_the_rules_of_edition_2_its_goals_are_missed) {
    assert_true(misses(study_teams, "combo_top_seconds", "0", "combo_capped"));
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
        cmocka_unit_test(tactics_rounds_and_teams_go_as_the_manual_says),
        cmocka_unit_test(without_the_rules_of_edition_2_its_goals_are_missed),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
