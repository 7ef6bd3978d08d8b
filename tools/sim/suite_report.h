/* What came of every run of `ratsnake-sim run`, as JSON, and from that as JUnit's XML. */
#pragma once

#include <cJSON.h>

#include "base/microseconds.h"
#include "tools/sim/play.h"

typedef struct SuiteReport {
    cJSON *runs; /* NULL if only the counts are wanted */
    uint32_t passed, failed;
    uint32_t errors; /* what could not be read or played */
} SuiteReport;

SuiteReport suite_report_create(bool keeps_runs);
void suite_report_destroy(SuiteReport *report);

/* `name` tells the run from all others. Returns its object, which takes more keys, or NULL if runs
   are not kept. */
cJSON *suite_report_add_run(SuiteReport *report, const char *name, const ScenarioRun *run,
                            Microseconds took);
void suite_report_add_error(SuiteReport *report, const char *name, const char *path,
                            const Error *error);

/* Both need the runs. */
void suite_report_print_json(const SuiteReport *report);
bool suite_report_write_junit(const SuiteReport *report, const char *path, Error *error);
