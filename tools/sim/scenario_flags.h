/* What the command line may change about a scenario. */
#pragma once

#include "config/flags.h"
#include "os/file.h"
#include "tools/sim/saves.h"
#include "tools/sim/scenario.h"

typedef struct ScenarioFlags {
    uint64_t seed;
    uint64_t first_seed;
    uint32_t seed_count; /* 0 without --seeds */
    uint32_t ticks;
    RuleChanges rules;
    bool has_seed, has_ticks, has_rules;
    Flip flip;
} ScenarioFlags;

Flag seed_flag(ScenarioFlags *flags);
Flag seeds_flag(ScenarioFlags *flags);
Flag rules_flag(ScenarioFlags *flags);
Flag ticks_flag(ScenarioFlags *flags);
Flag flip_flag(ScenarioFlags *flags);

/* Refuses flags that contradict each other. */
bool scenario_flags_check(const ScenarioFlags *flags, Error *error);

/* As scenario_read_file. */
bool scenario_read_with_flags(const char *path, const ScenarioFlags *flags, Scenario *scenario,
                              Error *error);

/* How often the scenario is to be played: once for each of --seeds, or else once. One that goes
   on from a saved world has only the seed of that. */
uint32_t scenario_run_count(const Scenario *scenario, const ScenarioFlags *flags);

/* Gives the scenario the seed of one of those runs. */
void scenario_choose_run(Scenario *scenario, const ScenarioFlags *flags, uint32_t run);

/* The path, and with --seeds the seed, as messages start. */
const char *scenario_run_label(const char *path, const Scenario *scenario,
                               const ScenarioFlags *flags, char label[PATH_SIZE]);

/* The same for the name of a file, with room left for a short addition and an ending. */
enum { RUN_STEM_SIZE = 236 };
const char *scenario_run_stem(const char *path, const Scenario *scenario,
                              const ScenarioFlags *flags, char stem[RUN_STEM_SIZE]);
