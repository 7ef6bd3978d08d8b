/* Reads a scenario for checking, so with its expectations understood. */
#pragma once

#include "os/file.h"
#include "scenario/reader.h"

/* On success, call scenario_free. An error starts with `name` or the path, and the line. */
bool scenario_read_text(const ScenarioContext *context, const char *name, const char *text,
                        size_t size, Scenario *scenario, Error *error);

/* `rules` win over the file's, and may be NULL. */
bool scenario_read_file(const char *path, const RuleChanges *rules, Scenario *scenario,
                        Error *error);

/* Where the saved world of a scenario that names one is. Returns `path`. */
enum { WORLD_PATH_SIZE = PATH_SIZE + WORLD_NAME_SIZE };
const char *scenario_world_path(const char *scenario_path, const Scenario *scenario,
                                char path[WORLD_PATH_SIZE]);

/* The match of a scenario that has been read. */
ScriptedMatch *scenario_start(const Scenario *scenario);
