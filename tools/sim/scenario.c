#include "tools/sim/scenario.h"

#include <stdlib.h>

#include "config/ini.h"
#include "os/file.h"
#include "tools/sim/expectation_parser.h"

bool scenario_read_text_with(const ScenarioContext *context, const char *name, const char *text,
                             size_t size, Scenario *scenario, Error *error) {
    if (!scenario_parse_with(context, name, text, size, scenario, error)) {
        return false;
    }
    for (uint32_t i = 0; i < scenario->expectation_count; i++) {
        Expectation *expectation = &scenario->expectations[i];
        if (!expectation_parse(expectation, scenario, error)) {
            error_prefix(error, "%s:%u: %s: ", name, expectation->line, expectation->text);
            scenario_free(scenario);
            return false;
        }
    }
    return true;
}

bool scenario_read_text(const char *name, const char *text, size_t size, Scenario *scenario,
                        Error *error) {
    return scenario_read_text_with(&(ScenarioContext){0}, name, text, size, scenario, error);
}

bool scenario_read_file(const char *path, const RuleChanges *rules, Scenario *scenario,
                        Error *error) {
    ScenarioContext context = {.rules = rules};
    size_t size;
    char *text = file_read(path, INI_FILE_MAX, &size, error);
    bool read =
        text != NULL && scenario_read_text_with(&context, path, text, size, scenario, error);
    free(text);
    return read;
}
