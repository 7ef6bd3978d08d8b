/* Runs every scenario that was named, with every seed, and says what came of each. */
#include <inttypes.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/check.h"
#include "base/memory.h"
#include "os/clock.h"
#include "tools/bots/program.h"
#include "tools/json/put.h"
#include "tools/sim/commands.h"
#include "tools/sim/paths.h"
#include "tools/sim/placings.h"
#include "tools/sim/scenario_flags.h"
#include "tools/sim/suite_report.h"

static const char NAME[] = "ratsnake-sim run";

/* Each snake's results, added up over the seeds of one scenario. */

typedef struct SnakeTotal {
    PlayerInfo player;
    uint32_t runs; /* that it had a seat at the end of */
    uint32_t wins;
    uint64_t score, meals, deaths;
} SnakeTotal;

typedef struct SeedTotals {
    SnakeTotal *items;
    uint32_t count, capacity;
} SeedTotals;

static SnakeTotal *total_of(SeedTotals *totals, const PlayerInfo *player) {
    for (uint32_t i = 0; i < totals->count; i++) {
        if (totals->items[i].player.id == player->id) {
            return &totals->items[i];
        }
    }
    totals->items =
        memory_reserve(totals->items, &totals->capacity, totals->count + 1, sizeof(SnakeTotal));
    totals->items[totals->count] = (SnakeTotal){.player = *player};
    return &totals->items[totals->count++];
}

static void seed_totals_add(SeedTotals *totals, Placings placings) {
    for (uint32_t i = 0; i < placings.count; i++) {
        const Placing *placing = &placings.items[i];
        SnakeTotal *total = total_of(totals, &placing->player);
        total->runs++;
        total->wins += i == 0 && placings_have_winner(placings);
        total->score += placing->standing.score;
        total->meals += placing->standing.meals;
        total->deaths += placing->standing.deaths;
    }
}

static double mean(uint64_t sum, const SnakeTotal *total) {
    return (double)sum / total->runs;
}

static int score_first(const void *first, const void *second) {
    const SnakeTotal *a = first;
    const SnakeTotal *b = second;
    double lead = mean(a->score, a) - mean(b->score, b);
    if (lead != 0) {
        return lead > 0 ? -1 : 1;
    }
    return (a->player.id > b->player.id) - (a->player.id < b->player.id);
}

static int wins_first(const void *first, const void *second) {
    const SnakeTotal *a = first;
    const SnakeTotal *b = second;
    return a->wins != b->wins ? (a->wins < b->wins) - (a->wins > b->wins) : score_first(a, b);
}

static void seed_totals_print(SeedTotals *totals, RankBy by) {
    if (totals->count == 0) {
        return;
    }
    qsort(totals->items, totals->count, sizeof(SnakeTotal),
          by == RANK_BY_SCORE ? score_first : wins_first);
    printf("%6s %11s %11s %12s  %s\n", "wins", "mean score", "mean meals", "mean deaths", "name");
    for (const SnakeTotal *total = totals->items; total < totals->items + totals->count; total++) {
        printf("%6u %11.1f %11.1f %12.1f  %s\n", total->wins, mean(total->score, total),
               mean(total->meals, total), mean(total->deaths, total), total->player.name);
    }
}

/* The runs. */

typedef struct Suite {
    ScenarioFlags flags;
    PlayOptions options;
    const char *junit_path, *artifacts;
    bool json;

    PathList paths;
    PathList stems; /* of the artifacts so far */
    SuiteReport report;
    SeedTotals totals; /* of the current scenario */
    int status;
} Suite;

static bool prints_words(const Suite *suite) {
    return !suite->options.trace && !suite->json;
}

static void complain(Suite *suite, const Error *error, int status) {
    fflush(stdout);
    suite->status = max_i32(suite->status, flags_report(NAME, error, status));
}

static void print_outcome(const Suite *suite, const char *label, const ScenarioRun *run) {
    const Scenario *scenario = run->scenario;
    uint32_t count = scenario->expectation_count;
    uint32_t failed = scenario_run_failures(run);
    /* A fault comes first, since it may be why an expectation failed. */
    for (uint32_t i = 0; i < suite->options.bots.count; i++) {
        Error fault;
        if (scenario_run_fault(run, i, &fault)) {
            fprintf(stderr, "%s: %s\n", label, fault.text);
        }
    }
    for (uint32_t i = 0; i < count; i++) {
        const char *failure = checker_failure(run->checker, i);
        if (failure != NULL) {
            fprintf(stderr, "%s:%u: expected %s, but %s\n", run->path,
                    scenario->expectations[i].line, scenario->expectations[i].text, failure);
        }
    }
    if (failed > 0) {
        fprintf(stderr, "%s: FAILED: %u of %u expectations\n", label, failed, count);
    } else if (!scenario_run_passed(run)) {
        fprintf(stderr, "%s: FAILED: a bot had a fault\n", label);
    } else if (prints_words(suite)) {
        printf("%s: ok: %u ticks, %u %s, last hash %016" PRIx64 "\n", label, scenario->ticks, count,
               count == 1 ? "expectation" : "expectations",
               world_hash(scripted_match_world(run->match)));
    }
    const LessonDef *lesson = &scenario->lesson;
    if (lesson->name[0] != '\0' && prints_words(suite)) {
        printf("%s: medal: %s, for %u %s in %u ticks\n", label,
               MEDAL_NAMES[attempt_medal(&run->attempt, lesson)], run->attempt.amount, lesson->unit,
               run->attempt.ticks);
    }
    fflush(stdout);
}

/* Scenarios of different folders may share a name, and their artifacts must not. */
static const char *choose_stem(Suite *suite, const ScenarioRun *run) {
    char stem[RUN_STEM_SIZE];
    size_t length = strlen(scenario_run_stem(run->path, run->scenario, &suite->flags, stem));
    for (uint32_t number = 2; path_list_has(&suite->stems, stem); number++) {
        snprintf(stem + length, sizeof stem - length, "-%u", number);
    }
    path_list_add(&suite->stems, stem);
    return suite->stems.items[suite->stems.count - 1];
}

static void leave_artifacts(Suite *suite, const char *label, const ScenarioRun *run, cJSON *item) {
    const char *stem = choose_stem(suite, run);
    char replay[PATH_SIZE];
    char picture[PATH_SIZE];
    snprintf(replay, sizeof replay, "%s/%s.rsr", suite->artifacts, stem);
    snprintf(picture, sizeof picture, "%s/%s.svg", suite->artifacts, stem);
    ReplayBytes recorded = recording_bytes(run->evidence);
    Error error;
    if (!file_write(replay, recorded.bytes, recorded.size, FILE_MODE_PUBLIC, &error) ||
        !file_write(picture, run->picture.bytes, run->picture.size, FILE_MODE_PUBLIC, &error)) {
        complain(suite, &error, EXIT_FAILED);
        return;
    }
    fprintf(stderr, "%s: see %s and %s\n", label, replay, picture);
    if (item != NULL) {
        json_put_text(item, "replay", replay);
        json_put_text(item, "picture", picture);
    }
}

static void take_outcome(Suite *suite, const char *label, const ScenarioRun *run,
                         Microseconds took) {
    print_outcome(suite, label, run);
    cJSON *item = suite_report_add_run(&suite->report, label, run, took);
    if (!scenario_run_passed(run)) {
        suite->status = max_i32(suite->status, EXIT_FAILED);
    }
    if (!scenario_run_passed(run) && suite->artifacts != NULL) {
        leave_artifacts(suite, label, run, item);
    }
    Placings placings = placings_of_world(scripted_match_world(run->match), &run->names);
    seed_totals_add(&suite->totals, placings);
    free(placings.items);
}

static void run_once(Suite *suite, const char *path, const Scenario *scenario) {
    char buffer[PATH_SIZE];
    const char *label = scenario_run_label(path, scenario, &suite->flags, buffer);
    Microseconds began = clock_now();
    Error error;
    ScenarioRun run = scenario_run_begin(path, scenario, &suite->options);
    int status = scenario_run_play(&run, &error);
    if (status == EXIT_OK) {
        take_outcome(suite, label, &run, clock_now() - began);
    } else {
        suite_report_add_error(&suite->report, label, path, &error);
        complain(suite, &error, status);
    }
    scenario_run_end(&run);
}

static bool spares_world(const Suite *suite, const char *path, const Scenario *scenario,
                         Error *error) {
    char world[WORLD_PATH_SIZE];
    const char *output = suite->options.record_path;
    return output == NULL || scenario->world_name[0] == '\0' ||
           !path_is_same_file(scenario_world_path(path, scenario, world), output) ||
           error_set(error, "--record would overwrite the scenario's saved world, %s", output);
}

static void run_file(Suite *suite, const char *path) {
    Scenario scenario = {0};
    Error error;
    if (!scenario_read_with_flags(path, &suite->flags, &scenario, &error) ||
        !spares_world(suite, path, &scenario, &error)) {
        scenario_free(&scenario);
        suite_report_add_error(&suite->report, path, path, &error);
        complain(suite, &error, EXIT_BAD_INPUT);
        return;
    }
    suite->totals.count = 0;
    for (uint32_t run = 0; run < scenario_run_count(&scenario, &suite->flags); run++) {
        scenario_choose_run(&scenario, &suite->flags, run);
        run_once(suite, path, &scenario);
    }
    if (suite->flags.seed_count > 0 && prints_words(suite)) {
        seed_totals_print(&suite->totals, rules_mode(&scenario.match.world.rules)->ranks_by);
    }
    scenario_free(&scenario);
}

static bool check_output(const Suite *suite, const char *flag, const char *path, Error *error) {
    for (uint32_t i = 0; path != NULL && i < suite->paths.count; i++) {
        if (path_is_same_file(suite->paths.items[i], path)) {
            return error_set(error, "%s would overwrite the scenario, %s", flag,
                             suite->paths.items[i]);
        }
    }
    return true;
}

static bool check_flags(const Suite *suite, Error *error) {
    const PlayOptions *options = &suite->options;
    bool is_one_run = suite->paths.count == 1 && suite->flags.seed_count <= 1;
    if (options->record_full && options->record_path == NULL) {
        return error_set(error, "--record-full needs --record FILE");
    }
    if (!is_one_run && options->record_path != NULL) {
        return error_set(error, "--record takes one scenario and one seed; --artifacts DIR keeps a "
                                "replay of each run that fails");
    }
    if (options->trace && (!is_one_run || suite->json)) {
        return error_set(error, "--trace takes one scenario and one seed, and no --json");
    }
    return scenario_flags_check(&suite->flags, error) &&
           check_output(suite, "--record", options->record_path, error) &&
           check_output(suite, "--junit", suite->junit_path, error);
}

/* CI often names a folder for its reports that does not exist yet. */
static bool make_folder_of(const char *path, Error *error) {
    char folder[PATH_SIZE];
    int length = (int)(path_file_name(path) - path);
    snprintf(folder, sizeof folder, "%.*s", length - 1, path);
    return length <= 1 || path_make_folder(folder, error);
}

static bool prepare(Suite *suite, Arguments arguments, Error *error) {
    for (int i = 0; i < arguments.count; i++) {
        if (!path_list_add_scenarios(&suite->paths, arguments.values[i], error)) {
            return false;
        }
    }
    suite->options.flip = suite->flags.flip;
    suite->options.keeps_evidence = suite->artifacts != NULL;
    return check_flags(suite, error) &&
           (suite->junit_path == NULL || make_folder_of(suite->junit_path, error)) &&
           (suite->artifacts == NULL || path_make_folder(suite->artifacts, error));
}

static void run_suite(Suite *suite) {
    const SuiteReport *report = &suite->report;
    for (uint32_t i = 0; i < suite->paths.count; i++) {
        run_file(suite, suite->paths.items[i]);
    }
    if (suite->json) {
        suite_report_print_json(report);
    } else if (report->passed + report->failed + report->errors > 1) {
        printf("%u passed, %u failed", report->passed, report->failed);
        printf(report->errors > 0 ? ", %u could not be run\n" : "\n", report->errors);
    }
    Error error;
    if (suite->junit_path != NULL && !suite_report_write_junit(report, suite->junit_path, &error)) {
        complain(suite, &error, EXIT_FAILED);
    }
}

int run_command(int argc, char **argv) {
    Suite suite = {0};
    PlayOptions *options = &suite.options;
    const Flag flags[] = {
        seed_flag(&suite.flags),
        seeds_flag(&suite.flags),
        ticks_flag(&suite.flags),
        rules_flag(&suite.flags),
        {"bot", "NAME=COMMAND",
         "Let a program or a built-in bot steer that snake. May be repeated.",
         .each = named_bots_add, .context = &options->bots},
        bot_timeout_flag(&options->bot_timeout),
        {"json", NULL, "Print the results and standings as JSON.", .on = &suite.json},
        {"junit", "FILE", "Write the results as JUnit XML.", .text = &suite.junit_path},
        {"artifacts", "DIR", "Leave a replay and a picture of each failure here.",
         .text = &suite.artifacts},
        {"record", "FILE", "Write a replay.", .text = &options->record_path},
        {"record-full", NULL, "Save the world in the replay on every tick.",
         .on = &options->record_full},
        {"trace", NULL, "Print each tick as a line of JSON, and nothing else.",
         .on = &options->trace},
        flip_flag(&suite.flags),
    };
    const Usage usage = {NAME,
                         "PATH...",
                         "Runs scenarios, and every .ini file below a folder, and checks their "
                         "[expect].",
                         flags,
                         COUNT_OF(flags),
                         .min_arguments = 1,
                         .max_arguments = INT_MAX};
    Arguments arguments;
    int status;
    if (!flags_parse(&usage, argc, argv, &arguments, &status)) {
        named_bots_free(&options->bots);
        return status;
    }
    Error error;
    suite.report = suite_report_create(suite.json || suite.junit_path != NULL);
    if (prepare(&suite, arguments, &error)) {
        run_suite(&suite);
    } else {
        complain(&suite, &error, EXIT_BAD_INPUT);
    }
    suite_report_destroy(&suite.report);
    named_bots_free(&options->bots);
    free(suite.totals.items);
    path_list_free(&suite.stems);
    path_list_free(&suite.paths);
    return suite.status;
}
