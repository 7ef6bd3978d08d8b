#include "tools/sim/scenario.h"

#include <stdio.h>
#include <stdlib.h>

#include "base/check.h"
#include "config/ini.h"
#include "os/file.h"
#include "proto/io/replay_file.h"
#include "tools/sim/expectation_parser.h"
#include "tools/sim/paths.h"
#include "tools/sim/world_file.h"

bool scenario_read_text(const ScenarioContext *context, const char *name, const char *text,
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

/* The file is looked for beside the scenario, so that the two can move together. */
const char *scenario_world_path(const char *scenario_path, const Scenario *scenario,
                                char path[WORLD_PATH_SIZE]) {
    const char *name = scenario->world_name;
    const char *beside = name[0] == '/' ? "" : scenario_path;
    snprintf(path, WORLD_PATH_SIZE, "%.*s%s", (int)(path_file_name(beside) - beside), beside, name);
    return path;
}

static bool load_world_file(void *scenario_path, Scenario *scenario, Error *error) {
    char path[WORLD_PATH_SIZE];
    scenario_world_path(scenario_path, scenario, path);
    ReplayFile file;
    ReplaySource source;
    if (!replay_file_open_source(&file, path, &source, error)) {
        return error_prefix(error, "the saved world: ");
    }
    bool loaded = world_file_load(source, scenario, error);
    replay_file_close(&file);
    return loaded || error_prefix(error, "the saved world: %s: ", path);
}

bool scenario_read_file(const char *path, const RuleChanges *rules, Scenario *scenario,
                        Error *error) {
    ScenarioContext context = {rules, load_world_file, (void *)path};
    size_t size;
    char *text = file_read(path, INI_FILE_MAX, &size, error);
    bool read = text != NULL && scenario_read_text(&context, path, text, size, scenario, error);
    free(text);
    return read;
}

ScriptedMatch *scenario_start(const Scenario *scenario) {
    ScriptRefusal refusal;
    ScriptedMatch *match = scripted_match_create(&scenario->match, &refusal);
    CHECK(match != NULL);
    return match;
}
