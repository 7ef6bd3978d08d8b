/* A scenario file: a match to play, and what is expected of it. See docs/lockstep.md. */
#pragma once

#include "scenario/expectation.h"
#include "scenario/lesson.h"

typedef struct Scenario {
    MatchScript match; /* scripted_match_create accepts it */
    Tick first_tick;
    uint32_t ticks;
    Expectation *expectations; /* the reader fills in only their text and line */
    uint32_t expectation_count;
    LessonDef lesson; /* its name is empty unless the file is a lesson */
} Scenario;

/* On success, call scenario_free. An error starts with `name` and the line. */
bool scenario_parse(const char *name, const char *text, size_t size, Scenario *scenario,
                    Error *error);

/* What a caller brings to the reading. All zero is nothing. */
typedef struct ScenarioContext {
    const RuleChanges *rules; /* these win over the file's */
} ScenarioContext;

bool scenario_parse_with(const ScenarioContext *context, const char *name, const char *text,
                         size_t size, Scenario *scenario, Error *error);

static inline Tick scenario_last_tick(const Scenario *scenario) {
    return scenario->first_tick + scenario->ticks;
}

void scenario_free(Scenario *scenario);
