/* Reads a scenario for checking, so with its expectations understood. */
#pragma once

#include "scenario/reader.h"

/* On success, call scenario_free. An error starts with `name` or the path, and the line. */
bool scenario_read_text(const char *name, const char *text, size_t size, Scenario *scenario,
                        Error *error);
bool scenario_read_text_with(const ScenarioContext *context, const char *name, const char *text,
                             size_t size, Scenario *scenario, Error *error);

/* `rules` win over the file's, and may be NULL. */
bool scenario_read_file(const char *path, const RuleChanges *rules, Scenario *scenario,
                        Error *error);

/* The match of a scenario that has been read. */
ScriptedMatch *scenario_start(const Scenario *scenario);
