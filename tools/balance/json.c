/* A report for scripts. */
#include <cJSON.h>
#include <inttypes.h>

#include "base/check.h"
#include "tools/balance/report.h"

static void add_catch_rate(cJSON *list, const CatchRate *rate) {
    cJSON *object = cJSON_CreateObject();
    cJSON_AddStringToObject(object, "bot", bot_kind_name(rate->bot));
    cJSON_AddNumberToObject(object, "length", rate->length);
    cJSON_AddNumberToObject(object, "rate", rate->rate);
    cJSON_AddItemToArray(list, object);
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
    /* A double would round a large seed. */
    char seed[sizeof "18446744073709551615"];
    snprintf(seed, sizeof seed, "%" PRIu64, report->seed);
    cJSON_AddRawToObject(root, "seed", seed);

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
