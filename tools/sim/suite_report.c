#include "tools/sim/suite_report.h"

#include <stdlib.h>
#include <string.h>

#include "os/file.h"
#include "tools/json/put.h"
#include "tools/sim/placings.h"

SuiteReport suite_report_create(bool keeps_runs) {
    return (SuiteReport){.runs = keeps_runs ? cJSON_CreateArray() : NULL};
}

void suite_report_destroy(SuiteReport *report) {
    cJSON_Delete(report->runs);
}

static cJSON *add_item(SuiteReport *report, const char *name, const char *path, const char *status,
                       Microseconds took) {
    cJSON *item = json_push_object(report->runs);
    json_put_text(item, "name", name);
    json_put_text(item, "path", path);
    json_put_text(item, "status", status);
    cJSON_AddNumberToObject(item, "seconds", (double)took / (double)SECONDS(1));
    return item;
}

static void put_failures(cJSON *item, const ScenarioRun *run) {
    cJSON *list = cJSON_AddArrayToObject(item, "failures");
    for (uint32_t i = 0; i < run->scenario->expectation_count; i++) {
        const char *found = checker_failure(run->checker, i);
        if (found != NULL) {
            cJSON *failure = json_push_object(list);
            cJSON_AddNumberToObject(failure, "line", run->scenario->expectations[i].line);
            json_put_whole(failure, "tick", checker_failure_tick(run->checker, i));
            json_put_text(failure, "expected", run->scenario->expectations[i].text);
            json_put_text(failure, "message", found);
        }
    }
}

static void put_faults(cJSON *item, const ScenarioRun *run) {
    cJSON *list = cJSON_AddArrayToObject(item, "faults");
    for (uint32_t i = 0; i < run->options->bots.count; i++) {
        const BotFault *fault = offline_fault(run->bots, i);
        if (fault->happened) {
            cJSON *object = json_push_object(list);
            json_put_text(object, "name", run->options->bots.items[i].name);
            json_put_whole(object, "tick", fault->tick);
            json_put_text(object, "cause", fault->cause.text);
        }
    }
}

cJSON *suite_report_add_run(SuiteReport *report, const char *name, const ScenarioRun *run,
                            Microseconds took) {
    bool passed = scenario_run_passed(run);
    report->passed += passed;
    report->failed += !passed;
    if (report->runs == NULL) {
        return NULL;
    }
    const Scenario *scenario = run->scenario;
    const World *world = scripted_match_world(run->match);
    cJSON *item = add_item(report, name, run->path, passed ? "passed" : "failed", took);
    json_put_whole(item, "seed", scenario->match.world.seed);
    json_put_whole(item, "ticks", scenario->ticks);
    json_put_hash(item, world_hash(world));
    json_put_whole(item, "expectations", scenario->expectation_count);
    put_failures(item, run);
    put_faults(item, run);
    Placings placings = placings_of_world(world, &run->names);
    placings_put_json(item, placings);
    free(placings.items);
    if (scenario->lesson.name[0] != '\0') {
        json_put_text(item, "medal", MEDAL_NAMES[attempt_medal(&run->attempt, &scenario->lesson)]);
    }
    return item;
}

void suite_report_add_error(SuiteReport *report, const char *name, const char *path,
                            const Error *error) {
    report->errors++;
    if (report->runs != NULL) {
        json_put_text(add_item(report, name, path, "error", 0), "error", error->text);
    }
}

void suite_report_print_json(const SuiteReport *report) {
    cJSON *whole = cJSON_CreateObject();
    json_put_whole(whole, "passed", report->passed);
    json_put_whole(whole, "failed", report->failed);
    json_put_whole(whole, "errors", report->errors);
    cJSON_AddItemReferenceToObject(whole, "runs", report->runs);
    json_print_line(whole);
    cJSON_Delete(whole);
}

/* JUnit. */

/* NULL if there is no such key. */
static const char *text_of(const cJSON *object, const char *key) {
    return cJSON_GetStringValue(cJSON_GetObjectItem(object, key));
}

static double number_of(const cJSON *object, const char *key) {
    return cJSON_GetNumberValue(cJSON_GetObjectItem(object, key));
}

static void put_attribute(FILE *file, const char *name, const char *value) {
    fprintf(file, " %s=\"", name);
    xml_put_text(file, value);
    fputc('"', file);
}

static void put_failure_text(FILE *file, const cJSON *run, const cJSON *failure) {
    xml_put_text(file, text_of(run, "path"));
    fprintf(file, ":%.0f: expected ", number_of(failure, "line"));
    xml_put_text(file, text_of(failure, "expected"));
    fputs(", but ", file);
    xml_put_text(file, text_of(failure, "message"));
}

static void put_fault_text(FILE *file, const cJSON *fault) {
    fputs("bot ", file);
    xml_put_text(file, text_of(fault, "name"));
    fputc(' ', file);
    xml_put_text(file, text_of(fault, "cause"));
}

/* Most readers take one <failure> a case, so the first cause is its message and all are its text.
   A bot's fault comes first, since it may be why an expectation failed. */
static void put_failure(FILE *file, const cJSON *run) {
    const cJSON *fault = cJSON_GetObjectItem(run, "faults")->child;
    const cJSON *failure = cJSON_GetObjectItem(run, "failures")->child;
    fprintf(file, "      <failure type=\"%s\" message=\"", fault != NULL ? "bot" : "expectation");
    if (fault != NULL) {
        put_fault_text(file, fault);
    } else {
        put_failure_text(file, run, failure);
    }
    fputs("\">", file);
    for (; fault != NULL; fault = fault->next) {
        put_fault_text(file, fault);
        fputc('\n', file);
    }
    for (; failure != NULL; failure = failure->next) {
        put_failure_text(file, run, failure);
        fputc('\n', file);
    }
    fputs("</failure>\n", file);
}

/* Jenkins and GitLab link the files that a case's output names in this way. */
static void put_attachments(FILE *file, const cJSON *run) {
    fputs("      <system-out>[[ATTACHMENT|", file);
    xml_put_text(file, text_of(run, "picture"));
    fputs("]]\n[[ATTACHMENT|", file);
    xml_put_text(file, text_of(run, "replay"));
    fputs("]]\n</system-out>\n", file);
}

static void put_case(FILE *file, const cJSON *run) {
    fputs("    <testcase classname=\"scenarios\"", file);
    put_attribute(file, "name", text_of(run, "name"));
    put_attribute(file, "file", text_of(run, "path"));
    fprintf(file, " time=\"%.3f\">\n", number_of(run, "seconds"));
    if (text_of(run, "error") != NULL) {
        fputs("      <error", file);
        put_attribute(file, "message", text_of(run, "error"));
        fputs("/>\n", file);
    }
    if (strcmp(text_of(run, "status"), "failed") == 0) {
        put_failure(file, run);
    }
    if (text_of(run, "picture") != NULL) {
        put_attachments(file, run);
    }
    fputs("    </testcase>\n", file);
}

static void put_heading(FILE *file, const char *start, const SuiteReport *report) {
    double seconds = 0;
    for (const cJSON *run = report->runs->child; run != NULL; run = run->next) {
        seconds += number_of(run, "seconds");
    }
    fprintf(file,
            "%s name=\"ratsnake-sim\" tests=\"%u\" failures=\"%u\" errors=\"%u\" time=\"%.3f\">\n",
            start, report->passed + report->failed + report->errors, report->failed, report->errors,
            seconds);
}

bool suite_report_write_junit(const SuiteReport *report, const char *path, Error *error) {
    TextBuffer xml;
    FILE *file = text_buffer_open(&xml);
    fputs("<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n", file);
    put_heading(file, "<testsuites", report);
    put_heading(file, "  <testsuite", report);
    for (const cJSON *run = report->runs->child; run != NULL; run = run->next) {
        put_case(file, run);
    }
    fputs("  </testsuite>\n</testsuites>\n", file);
    text_buffer_close(&xml);
    bool written = file_write(path, xml.bytes, xml.size, FILE_MODE_PUBLIC, error);
    free(xml.bytes);
    return written;
}
