#include "tools/sim/scenario_flags.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

#include "base/text.h"
#include "config/value.h"
#include "proto/io/replay_file.h"
#include "tools/sim/paths.h"

enum { SEEDS_MAX = 1000000, STEM_NAME_SIZE = 200 };

Flag seed_flag(ScenarioFlags *flags) {
    return (Flag){"seed", "N", "Use this seed instead of the scenario's.", .whole64 = &flags->seed,
                  .given = &flags->has_seed};
}

static bool parse_seeds(void *context, const char *text, Error *error) {
    ScenarioFlags *flags = context;
    char first[64];
    bool fits = text_copy(first, sizeof first, text);
    char *dots = strstr(first, "..");
    uint64_t last = 0;
    if (dots != NULL) {
        *dots = '\0';
    }
    if (!fits || dots == NULL ||
        !value_parse_whole(first, 0, UINT64_MAX, &flags->first_seed, error) ||
        !value_parse_whole(dots + 2, flags->first_seed, UINT64_MAX, &last, error)) {
        return error_set(
            error, "expected a rising range such as 1..20, or 7..7 for one seed, not \"%.60s\"",
            text);
    }
    flags->seed_count = (uint32_t)(last - flags->first_seed + 1);
    return last - flags->first_seed < SEEDS_MAX ||
           error_set(error, "expected at most %d seeds, not %.60s", SEEDS_MAX, text);
}

Flag seeds_flag(ScenarioFlags *flags) {
    return (Flag){"seeds", "A..B", "Run once with each of these seeds.", .each = parse_seeds,
                  .context = flags};
}

static bool parse_rule(void *context, const char *text, Error *error) {
    ScenarioFlags *flags = context;
    Assignment rule;
    flags->has_rules = true;
    return value_parse_assignment(text, "rules", &rule, error) &&
           rule_changes_parse(&flags->rules, rule.key, rule.value, error);
}

Flag rules_flag(ScenarioFlags *flags) {
    return (Flag){"set", "rules.KEY=VALUE", "Change a rule of the scenario. May be repeated.",
                  .each = parse_rule, .context = flags};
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

bool scenario_flags_check(const ScenarioFlags *flags, Error *error) {
    return !flags->has_seed || flags->seed_count == 0 ||
           error_set(error, "give either --seed or --seeds");
}

static bool is_past(Tick tick, const Scenario *scenario) {
    return tick != TICK_END && tick > scenario_last_tick(scenario);
}

static void refuse_tick(const Scenario *scenario, Error *error) {
    error_set(error, "the match has only %u ticks", scenario->ticks);
    if (scenario->first_tick > 0) {
        error_set(error, "%s, from %u to %u", error->text, scenario->first_tick,
                  scenario_last_tick(scenario));
    }
}

/* With --ticks, an expectation that the run stops short of fails, and the file is not to blame. */
static bool check_ticks(const char *path, const ScenarioFlags *flags, const Scenario *scenario,
                        Error *error) {
    for (uint32_t i = 0; i < scenario->expectation_count && !flags->has_ticks; i++) {
        const Expectation *expected = &scenario->expectations[i];
        if (is_past(expected->from, scenario) || is_past(expected->to, scenario) ||
            is_past(expected->right_tick, scenario)) {
            refuse_tick(scenario, error);
            return error_prefix(error, "%s:%u: %s: ", path, expected->line, expected->text);
        }
    }
    Tick flip = flags->flip.tick;
    if (flip != 0 && (flip <= scenario->first_tick || is_past(flip, scenario))) {
        refuse_tick(scenario, error);
        return error_prefix(error, "--flip: ");
    }
    return true;
}

static bool has_own_seed(const Scenario *scenario) {
    return scenario->match.saved.bytes != NULL;
}

static bool check_seed(const char *path, const ScenarioFlags *flags, const Scenario *scenario,
                       Error *error) {
    return !flags->has_seed || !has_own_seed(scenario) ||
           error_set(error, "%s: --seed cannot apply, since the match goes on from a saved world",
                     path);
}

static bool sweeps_seeds(const Scenario *scenario, const ScenarioFlags *flags) {
    return flags->seed_count > 0 && !has_own_seed(scenario);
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
    if (!scenario_read_file(path, flags->has_rules ? &flags->rules : NULL, scenario, error)) {
        if (is_replay(path)) {
            error_set(
                error,
                "%s: this is a replay, not a scenario; verify, trace and diff read one, extract "
                "makes a scenario of it, and ratsnake --replay shows it",
                path);
        }
        return false;
    }
    scenario->match.world.seed = flags->has_seed ? flags->seed : scenario->match.world.seed;
    scenario->ticks = flags->has_ticks ? flags->ticks : scenario->ticks;
    if (!check_seed(path, flags, scenario, error) || !check_ticks(path, flags, scenario, error)) {
        scenario_free(scenario);
        return false;
    }
    return true;
}

uint32_t scenario_run_count(const Scenario *scenario, const ScenarioFlags *flags) {
    return sweeps_seeds(scenario, flags) ? flags->seed_count : 1;
}

void scenario_choose_run(Scenario *scenario, const ScenarioFlags *flags, uint32_t run) {
    if (sweeps_seeds(scenario, flags)) {
        scenario->match.world.seed = flags->first_seed + run;
    }
}

const char *scenario_run_label(const char *path, const Scenario *scenario,
                               const ScenarioFlags *flags, char label[PATH_SIZE]) {
    if (!sweeps_seeds(scenario, flags)) {
        return path;
    }
    snprintf(label, PATH_SIZE, "%s (seed %" PRIu64 ")", path, scenario->match.world.seed);
    return label;
}

const char *scenario_run_stem(const char *path, const Scenario *scenario,
                              const ScenarioFlags *flags, char stem[RUN_STEM_SIZE]) {
    const char *name = path_file_name(path);
    size_t length = path_length_without_ini(name);
    text_copy(stem, length < STEM_NAME_SIZE ? length + 1 : STEM_NAME_SIZE, name);
    if (sweeps_seeds(scenario, flags)) {
        snprintf(stem + strlen(stem), RUN_STEM_SIZE - STEM_NAME_SIZE, "-seed%" PRIu64,
                 scenario->match.world.seed);
    }
    return stem;
}
