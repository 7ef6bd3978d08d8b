#include "tools/balance/report.h"

#include <inttypes.h>
#include <stdlib.h>

#include "base/check.h"
#include "tools/json/put.h"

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

/* As a table, for people. */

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
    case UNIT_NUMBER:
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

/* As JSON, for scripts. */

static void add_catch_rate(cJSON *list, const CatchRate *rate) {
    cJSON *object = json_push_object(list);
    cJSON_AddStringToObject(object, "bot", bot_kind_name(rate->bot));
    cJSON_AddNumberToObject(object, "length", rate->length);
    cJSON_AddNumberToObject(object, "rate", rate->rate);
}

static void add_goal(cJSON *measure, Goal goal) {
    cJSON *object = cJSON_AddObjectToObject(measure, "goal");
    if (goal.type == GOAL_AT_LEAST || goal.type == GOAL_BETWEEN) {
        cJSON_AddNumberToObject(object, "at_least", goal.low);
    }
    if (goal.type != GOAL_AT_LEAST) {
        cJSON_AddNumberToObject(object, goal.type == GOAL_UNDER ? "under" : "at_most", goal.high);
    }
}

static void add_measure(cJSON *measures, const Measure *measure) {
    cJSON *object = cJSON_AddObjectToObject(measures, measure->name);
    cJSON_AddNumberToObject(object, "value", measure->value);
    cJSON_AddNumberToObject(object, "samples", measure->samples);
    if (measure->goal.type != GOAL_NONE) {
        add_goal(object, measure->goal);
        cJSON_AddBoolToObject(object, "met", measure_is_met(measure));
    }
}

void report_write_json(const Report *report, FILE *file) {
    cJSON *root = cJSON_CreateObject();
    json_put_whole(root, "seed", report->seed);
    cJSON *rates = cJSON_AddArrayToObject(root, "catch_rates");
    for (uint32_t i = 0; i < report->catch_rate_count; i++) {
        add_catch_rate(rates, &report->catch_rates[i]);
    }
    cJSON *measures = cJSON_AddObjectToObject(root, "measures");
    for (uint32_t i = 0; i < report->measure_count; i++) {
        add_measure(measures, &report->measures[i]);
    }
    cJSON_AddNumberToObject(root, "goals_missed", report_goals_missed(report));

    char *text = cJSON_Print(root);
    CHECK(text != NULL);
    fprintf(file, "%s\n", text);
    cJSON_free(text);
    cJSON_Delete(root);
}
