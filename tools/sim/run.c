#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/check.h"
#include "proto/io/replay_file.h"
#include "server/room/recorder.h"
#include "tools/sim/checker.h"
#include "tools/sim/commands.h"
#include "tools/sim/progress.h"
#include "tools/sim/scenario_flags.h"
#include "tools/sim/trace.h"

static const char NAME[] = "ratsnake-sim run";

typedef struct ScenarioRun {
    const char *path;
    ScenarioFlags flags;
    const char *record_path;
    bool record_full, trace;

    Scenario scenario;
    ScriptedMatch *match;
    Names names;
    Checker *checker;
    Attempt attempt; /* if the scenario is a lesson */
    Recorder *recorder;
    ReplayFile replay;
    int record_errno; /* of the first write that failed */
} ScenarioRun;

static void write_chunk(void *context, const ReplayChunk *chunk) {
    ScenarioRun *run = context;
    size_t size;
    uint8_t *bytes = replay_chunk_pack(chunk, &size);
    if (run->record_errno == 0 && !replay_file_append(&run->replay, bytes, size)) {
        run->record_errno = errno;
    }
    free(bytes);
}

static void close_replay(void *context) {
    replay_file_close(&((ScenarioRun *)context)->replay);
}

static bool is_same_file(const char *path, const char *other_path) {
    struct stat file;
    struct stat other;
    return stat(path, &file) == 0 && stat(other_path, &other) == 0 && file.st_dev == other.st_dev &&
           file.st_ino == other.st_ino;
}

static bool start_recording(ScenarioRun *run, Error *error) {
    if (run->record_path == NULL) {
        return !run->record_full || error_set(error, "--record-full needs --record FILE");
    }
    if (is_same_file(run->path, run->record_path)) {
        return error_set(error, "--record would overwrite the scenario, %s", run->path);
    }
    run->replay.descriptor = open(run->record_path, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0666);
    if (run->replay.descriptor < 0) {
        return error_set(error, "cannot write %s: %s", run->record_path, strerror(errno));
    }
    Cast cast = scripted_match_cast(run->match);
    RecorderDef def = {.sink = {run, write_chunk, close_replay},
                       .title = name_of_file(run->path),
                       .seed = run->scenario.match.world.seed,
                       .save_every_tick = run->record_full,
                       .players = cast.players,
                       .player_count = cast.player_count,
                       .labels = cast.labels,
                       .label_count = cast.label_count};
    run->recorder = recorder_create(&def, scripted_match_world(run->match));
    return true;
}

static int observe(ScenarioRun *run, Events events, Error *error) {
    World *world = scripted_match_world(run->match);
    checker_see(run->checker, world, events, &run->names);
    if (run->trace && !trace_print(trace_world(world, events, &run->names), error)) {
        return EXIT_FAILED;
    }
    return run->record_errno == 0 ? EXIT_OK : EXIT_FAILED;
}

static int step(ScenarioRun *run, Error *error) {
    Step step = scripted_match_step(run->match);
    World *replaced = NULL; /* it holds the events */
    int status = EXIT_OK;
    if (run->flags.flip.tick == world_tick(scripted_match_world(run->match))) {
        World *flipped =
            flip_apply(&run->flags.flip, scripted_match_world(run->match), &run->names, error);
        replaced = flipped != NULL ? scripted_match_swap_world(run->match, flipped) : NULL;
        status = flipped != NULL ? EXIT_OK : EXIT_BAD_INPUT;
    }
    if (run->recorder != NULL) {
        recorder_add_tick(run->recorder, scripted_match_world(run->match), step.commands,
                          step.command_count, step.events);
    }
    if (run->scenario.lesson.name[0] != '\0') {
        attempt_follow(&run->attempt, &run->scenario.lesson, scripted_match_world(run->match));
    }
    status = status == EXIT_OK ? observe(run, step.events, error) : status;
    world_destroy(replaced);
    return status;
}

static int play(ScenarioRun *run, Error *error) {
    Progress progress = progress_begin(name_of_file(run->path), run->scenario.ticks);
    progress.enabled &= !(run->trace && isatty(STDOUT_FILENO));
    int status = observe(run, (Events){0}, error);
    for (uint32_t tick = 0; tick < run->scenario.ticks && status == EXIT_OK; tick++) {
        status = step(run, error);
        progress_update(&progress, tick);
    }
    progress_end(&progress);
    if (run->recorder != NULL) {
        recorder_finish(run->recorder, scripted_match_world(run->match));
    }
    if (run->record_errno != 0) {
        error_set(error, "cannot write %s: %s", run->record_path, strerror(run->record_errno));
        return EXIT_FAILED;
    }
    return status == EXIT_OK && !trace_flush(error) ? EXIT_FAILED : status;
}

static int report(const ScenarioRun *run) {
    uint32_t count = run->scenario.expectation_count;
    uint32_t failed = 0;
    for (uint32_t i = 0; i < count; i++) {
        const Expectation *expected = &run->scenario.expectations[i];
        const char *failure = checker_failure(run->checker, i);
        if (failure != NULL) {
            fprintf(stderr, "%s:%u: expected %s, but %s\n", run->path, expected->line,
                    expected->text, failure);
            failed++;
        }
    }
    if (failed > 0) {
        fprintf(stderr, "%s: FAILED: %u of %u expectations\n", run->path, failed, count);
    } else if (!run->trace) {
        printf("%s: ok: %u ticks, %u %s, last hash %016" PRIx64 "\n", run->path,
               run->scenario.ticks, count, count == 1 ? "expectation" : "expectations",
               world_hash(scripted_match_world(run->match)));
    }
    const LessonDef *lesson = &run->scenario.lesson;
    if (lesson->name[0] != '\0' && !run->trace) {
        printf("%s: medal: %s, for %u %s in %u ticks\n", run->path,
               MEDAL_NAMES[attempt_medal(&run->attempt, lesson)], run->attempt.amount, lesson->unit,
               run->attempt.ticks);
    }
    return failed > 0 ? EXIT_FAILED : EXIT_OK;
}

static int run_scenario(ScenarioRun *run) {
    Error error;
    if (!scenario_read_with_flags(run->path, &run->flags, &run->scenario, &error)) {
        return flags_report(NAME, &error, EXIT_BAD_INPUT);
    }
    run->match = scenario_start(&run->scenario);
    run->names = names_of_match(run->match);
    run->checker = checker_create(&run->scenario);
    int status = start_recording(run, &error) ? play(run, &error) : EXIT_BAD_INPUT;
    status = status == EXIT_OK ? report(run) : flags_report(NAME, &error, status);
    checker_destroy(run->checker);
    scripted_match_destroy(run->match);
    scenario_free(&run->scenario);
    return status;
}

int run_command(int argc, char **argv) {
    ScenarioRun run = {0};
    const Flag flags[] = {
        seed_flag(&run.flags),
        ticks_flag(&run.flags),
        {"record", "FILE", "Write a replay.", .text = &run.record_path},
        {"record-full", NULL, "Save the world in the replay on every tick.",
         .on = &run.record_full},
        {"trace", NULL, "Print each tick as a line of JSON, and nothing else.", .on = &run.trace},
        flip_flag(&run.flags),
    };
    const Usage usage = {NAME,
                         "SCENARIO",
                         "Runs a scenario and checks its [expect].",
                         flags,
                         COUNT_OF(flags),
                         .min_arguments = 1,
                         .max_arguments = 1};
    Arguments arguments;
    int status;
    if (!flags_parse(&usage, argc, argv, &arguments, &status)) {
        return status;
    }
    run.path = arguments.values[0];
    return run_scenario(&run);
}
