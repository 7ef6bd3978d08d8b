#include "tools/balance/report.h"

#include <stdlib.h>

#include "base/check.h"

double share_value(Share share) {
    return share.chances == 0 ? 0 : (double)share.hits / share.chances;
}

static int compare_values(const void *a, const void *b) {
    uint32_t left = *(const uint32_t *)a;
    uint32_t right = *(const uint32_t *)b;
    return (left > right) - (left < right);
}

double median_of(uint32_t *values, uint32_t count) {
    if (count == 0) {
        return 0;
    }
    qsort(values, count, sizeof *values, compare_values);
    uint32_t lower = values[(count - 1) / 2];
    uint32_t upper = values[count / 2];
    return ((double)lower + upper) / 2;
}

void report_add(Report *report, Measure measure) {
    CHECK(report->measure_count < REPORT_MEASURES_MAX);
    report->measures[report->measure_count++] = measure;
}

void report_add_share(Report *report, const char *name, const char *label, Share share, Goal goal) {
    report_add(report, (Measure){name, label, UNIT_SHARE, share_value(share), share.chances, goal});
}

void report_add_catch_rate(Report *report, CatchRate rate) {
    CHECK(report->catch_rate_count < REPORT_CATCH_RATES_MAX);
    report->catch_rates[report->catch_rate_count++] = rate;
}

static bool goal_allows(Goal goal, double value) {
    switch (goal.type) {
    case GOAL_AT_LEAST:
        return value >= goal.low;
    case GOAL_AT_MOST:
        return value <= goal.high;
    case GOAL_UNDER:
        return value < goal.high;
    case GOAL_BETWEEN:
        return value >= goal.low && value <= goal.high;
    case GOAL_NONE:
        break;
    }
    return true;
}

bool measure_is_met(const Measure *measure) {
    return measure->goal.type == GOAL_NONE ||
           (measure->samples > 0 && goal_allows(measure->goal, measure->value));
}

uint32_t report_goals_missed(const Report *report) {
    uint32_t missed = 0;
    for (uint32_t i = 0; i < report->measure_count; i++) {
        missed += !measure_is_met(&report->measures[i]);
    }
    return missed;
}
