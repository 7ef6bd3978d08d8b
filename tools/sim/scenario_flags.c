#include "tools/sim/scenario_flags.h"

#include "base/check.h"
#include "proto/io/replay_file.h"

Flag seed_flag(ScenarioFlags *flags) {
    return (Flag){"seed", "N", "Use this seed instead of the scenario's.", .whole64 = &flags->seed,
                  .given = &flags->has_seed};
}

Flag ticks_flag(ScenarioFlags *flags) {
    return (Flag){"ticks",
                  "N",
                  "Run this many ticks instead of the scenario's. 60 make a second.",
                  .whole = &flags->ticks,
                  .max = TICKS_MAX,
                  .given = &flags->has_ticks};
}

Flag flip_flag(ScenarioFlags *flags) {
    return (Flag){"flip", "TICK:ENTITY.FIELD",
                  "Plant a desync: flip a field's lowest bit, as in 300:ada.hunger.",
                  .each = flip_parse, .context = &flags->flip};
}

/* With --ticks, an expectation that the run stops short of fails, and the file is not to blame. */
static bool check_ticks(const char *path, const ScenarioFlags *flags, const Scenario *scenario,
                        Error *error) {
    for (uint32_t i = 0; i < scenario->expectation_count && !flags->has_ticks; i++) {
        const Expectation *expected = &scenario->expectations[i];
        if (!expected->at_end && expected->to > scenario->ticks) {
            return error_set(error, "%s:%u: %s: the match has only %u ticks", path, expected->line,
                             expected->text, scenario->ticks);
        }
    }
    return flags->flip.tick <= scenario->ticks ||
           error_set(error, "--flip: the match has only %u ticks", scenario->ticks);
}

static bool is_replay(const char *path) {
    ReplayFile file;
    ReplayReader *reader;
    Error unused;
    ReplayStatus status = replay_file_open(&file, path, &reader, &unused);
    if (status == REPLAY_OK) {
        replay_close(reader);
        replay_file_close(&file);
    }
    return status != REPLAY_FOREIGN;
}

bool scenario_read_with_flags(const char *path, const ScenarioFlags *flags, Scenario *scenario,
                              Error *error) {
    if (!scenario_read_file(path, scenario, error)) {
        if (is_replay(path)) {
            error_set(error,
                      "%s: this is a replay, not a scenario; verify, trace and diff read one, and "
                      "ratsnake --replay shows it",
                      path);
        }
        return false;
    }
    scenario->match.world.seed = flags->has_seed ? flags->seed : scenario->match.world.seed;
    scenario->ticks = flags->has_ticks ? flags->ticks : scenario->ticks;
    if (!check_ticks(path, flags, scenario, error)) {
        scenario_free(scenario);
        return false;
    }
    return true;
}

ScriptedMatch *scenario_start(const Scenario *scenario) {
    ScriptRefusal refusal;
    ScriptedMatch *match = scripted_match_create(&scenario->match, &refusal);
    CHECK(match != NULL);
    return match;
}
