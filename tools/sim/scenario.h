/* A scenario file: a match to play, and what is expected of it. See docs/lockstep.md. */
#pragma once

#include "tools/sim/expectation.h"

typedef struct Scenario {
    MatchScript match; /* scripted_match_create accepts it */
    uint32_t ticks;
    Expectation *expectations;
    uint32_t expectation_count;
} Scenario;

/* On success, call scenario_free. An error starts with `name` or the path, and the line. */
bool scenario_read_text(const char *name, const char *text, size_t size, Scenario *scenario,
                        Error *error);
bool scenario_read_file(const char *path, Scenario *scenario, Error *error);

void scenario_free(Scenario *scenario);
