/* A scenario file: a match to play, and what is expected of it. See docs/lockstep.md. */
#pragma once

#include "scenario/expectation.h"
#include "scenario/lesson.h"

enum { WORLD_NAME_SIZE = 512 };

typedef struct Scenario {
    MatchScript match;                /* scripted_match_create accepts it */
    char world_name[WORLD_NAME_SIZE]; /* the file of the saved world to start from, if any */
    Tick first_tick;                  /* 0 without one */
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

    /* Is called once the lines are read, if they name a saved world. It fills in `first_tick`, the
       match's `world`, its saved bytes and players, and adds the things that have names there. */
    bool (*load_world)(void *context, Scenario *scenario, Error *error);
    void *context;
} ScenarioContext;

bool scenario_parse_with(const ScenarioContext *context, const char *name, const char *text,
                         size_t size, Scenario *scenario, Error *error);

static inline Tick scenario_last_tick(const Scenario *scenario) {
    return scenario->first_tick + scenario->ticks;
}

/* Whether a character may be part of the NAME of a section. */
bool scenario_allows_in_name(int32_t character);

void scenario_free(Scenario *scenario);
