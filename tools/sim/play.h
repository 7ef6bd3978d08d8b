/* One run of a scenario: its match, held to its expectations, and recorded or traced as it goes. */
#pragma once

#include "tools/bots/offline.h"
#include "tools/sim/checker.h"
#include "tools/sim/markup.h"
#include "tools/sim/recording.h"
#include "tools/sim/saves.h"

typedef struct PlayOptions {
    Flip flip;
    const char *record_path;
    bool record_full, trace;
    bool keeps_evidence; /* a replay, and a picture of the first failure */
    NamedBots bots;
    double bot_timeout;
} PlayOptions;

typedef struct ScenarioRun {
    const char *path;
    const Scenario *scenario;
    const PlayOptions *options;
    ScriptedMatch *match;
    OfflineBots *bots;
    Names names;
    Checker *checker;
    Attempt attempt; /* if the scenario is a lesson */
    Recording *recording, *evidence;
    TextBuffer picture; /* its bytes are NULL until something has failed */
} ScenarioRun;

/* The arguments must outlast the run. */
ScenarioRun scenario_run_begin(const char *path, const Scenario *scenario,
                               const PlayOptions *options);
void scenario_run_end(ScenarioRun *run);

/* Returns EXIT_OK if it came to the last tick, whether or not the expectations held. */
int scenario_run_play(ScenarioRun *run, Error *error);

/* Of its expectations. */
uint32_t scenario_run_failures(const ScenarioRun *run);

/* Says what went wrong with the bot of that index in the options. False if nothing did. */
bool scenario_run_fault(const ScenarioRun *run, uint32_t bot, Error *sentence);

/* Every expectation held, and no bot had a fault. */
bool scenario_run_passed(const ScenarioRun *run);
