/* One run of a scenario: its match, held to its expectations, and recorded or traced as it goes. */
#pragma once

#include "tools/sim/checker.h"
#include "tools/sim/markup.h"
#include "tools/sim/recording.h"
#include "tools/sim/saves.h"

typedef struct PlayOptions {
    Flip flip;
    const char *record_path;
    bool record_full, trace;
    bool keeps_evidence; /* a replay, and a picture of the first failure */
} PlayOptions;

typedef struct ScenarioRun {
    const char *path;
    const Scenario *scenario;
    const PlayOptions *options;
    ScriptedMatch *match;
    Names names;
    Checker *checker;
    Attempt attempt; /* if the scenario is a lesson */
    Recording *recording, *evidence;
    TextBuffer picture; /* its bytes are NULL until something has failed */
} ScenarioRun;

/* The arguments must outlast the run. Before it is played, snakes of its `match` may be given to
   scripted_match_hand_over. */
ScenarioRun scenario_run_begin(const char *path, const Scenario *scenario,
                               const PlayOptions *options);
void scenario_run_end(ScenarioRun *run);

/* Returns EXIT_OK if it came to the last tick, whether or not the expectations held. */
int scenario_run_play(ScenarioRun *run, Error *error);

uint32_t scenario_run_failures(const ScenarioRun *run);
