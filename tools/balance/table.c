/* A report for people. */
#include <inttypes.h>

#include "tools/balance/report.h"

enum { LABEL_WIDTH = 48, VALUE_TEXT_MAX = 24, GOAL_TEXT_MAX = 64 };

static const char *value_text(Unit unit, double value, char text[VALUE_TEXT_MAX]) {
    switch (unit) {
    case UNIT_SHARE:
        snprintf(text, VALUE_TEXT_MAX, "%.3g%%", value * 100);
        break;
    case UNIT_TIMES:
        snprintf(text, VALUE_TEXT_MAX, "%.3gx", value);
        break;
    case UNIT_POINTS:
        snprintf(text, VALUE_TEXT_MAX, "%.0f", value);
        break;
    case UNIT_SECONDS:
        snprintf(text, VALUE_TEXT_MAX, "%.0f s", value);
        break;
    case UNIT_WAVE:
        snprintf(text, VALUE_TEXT_MAX, "%g", value);
        break;
    }
    return text;
}

static const char *goal_text(const Measure *measure, char text[GOAL_TEXT_MAX]) {
    char low[VALUE_TEXT_MAX];
    char high[VALUE_TEXT_MAX];
    value_text(measure->unit, measure->goal.low, low);
    value_text(measure->unit, measure->goal.high, high);
    switch (measure->goal.type) {
    case GOAL_AT_LEAST:
        snprintf(text, GOAL_TEXT_MAX, "at least %s", low);
        break;
    case GOAL_AT_MOST:
        snprintf(text, GOAL_TEXT_MAX, "at most %s", high);
        break;
    case GOAL_UNDER:
        snprintf(text, GOAL_TEXT_MAX, "under %s", high);
        break;
    case GOAL_BETWEEN:
        snprintf(text, GOAL_TEXT_MAX, "%s to %s", low, high);
        break;
    case GOAL_NONE:
        return "";
    }
    return text;
}

static void write_catch_rates(const Report *report, FILE *file) {
    const CatchRate *rates = report->catch_rates;
    fprintf(file, "Single mice caught within 15 s\n%-8s", "length");
    for (uint32_t i = 0; i < report->catch_rate_count && rates[i].bot == rates[0].bot; i++) {
        fprintf(file, "%7d", rates[i].length);
    }
    for (uint32_t i = 0; i < report->catch_rate_count; i++) {
        if (i == 0 || rates[i].bot != rates[i - 1].bot) {
            fprintf(file, "\n%-8s", bot_kind_name(rates[i].bot));
        }
        fprintf(file, "%6.0f%%", rates[i].rate * 100);
    }
    fputs("\n\n", file);
}

static void write_measure(const Measure *measure, FILE *file) {
    char value[VALUE_TEXT_MAX];
    char goal[GOAL_TEXT_MAX];
    fprintf(file, "%-*s %7s %7u", LABEL_WIDTH, measure->label,
            value_text(measure->unit, measure->value, value), measure->samples);
    if (measure->goal.type != GOAL_NONE) {
        fprintf(file, "  %-15s %s", goal_text(measure, goal),
                measure_is_met(measure) ? "met" : "MISSED");
    }
    fputc('\n', file);
}

void report_write_table(const Report *report, FILE *file) {
    if (report->catch_rate_count > 0) {
        write_catch_rates(report, file);
    }
    fprintf(file, "%-*s %7s %7s  %s\n", LABEL_WIDTH, "Measure", "Found", "Samples", "Goal");
    for (uint32_t i = 0; i < report->measure_count; i++) {
        write_measure(&report->measures[i], file);
    }
    uint32_t missed = report_goals_missed(report);
    fprintf(file, "\nSeed %" PRIu64 ": ", report->seed);
    if (missed == 0) {
        fputs("every goal is met.\n", file);
    } else {
        fprintf(file, "%u %s missed.\n", missed, missed == 1 ? "goal is" : "goals are");
    }
}
