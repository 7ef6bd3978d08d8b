/* What the command line may change about a scenario. */
#pragma once

#include "config/flags.h"
#include "tools/sim/saves.h"
#include "tools/sim/scenario.h"

typedef struct ScenarioFlags {
    uint64_t seed;
    uint32_t ticks;
    bool has_seed, has_ticks;
    Flip flip;
} ScenarioFlags;

Flag seed_flag(ScenarioFlags *flags);
Flag ticks_flag(ScenarioFlags *flags);
Flag flip_flag(ScenarioFlags *flags);

/* As scenario_read_file. */
bool scenario_read_with_flags(const char *path, const ScenarioFlags *flags, Scenario *scenario,
                              Error *error);

/* The match of a scenario that has been read. */
ScriptedMatch *scenario_start(const Scenario *scenario);
