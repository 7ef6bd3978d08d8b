#include "tools/sim/play.h"

#include <stdlib.h>
#include <unistd.h>

#include "tools/bots/interruption.h"
#include "tools/sim/paths.h"
#include "tools/sim/picture.h"
#include "tools/sim/progress.h"
#include "tools/sim/trace.h"

ScenarioRun scenario_run_begin(const char *path, const Scenario *scenario,
                               const PlayOptions *options) {
    ScriptedMatch *match = scenario_start(scenario);
    return (ScenarioRun){.path = path,
                         .scenario = scenario,
                         .options = options,
                         .match = match,
                         .names = names_of_match(match),
                         .checker = checker_create(scenario)};
}

void scenario_run_end(ScenarioRun *run) {
    free(run->picture.bytes);
    recording_destroy(run->evidence);
    recording_destroy(run->recording);
    offline_destroy(run->bots);
    checker_destroy(run->checker);
    scripted_match_destroy(run->match);
}

/* A flip may be refused only when its tick has come, and must not cost an earlier file then. */
static bool records_in_memory(const PlayOptions *options) {
    return options->flip.tick != 0;
}

static bool start_recording(ScenarioRun *run, Error *error) {
    World *world = scripted_match_world(run->match);
    RecordingDef def = {.path = records_in_memory(run->options) ? NULL : run->options->record_path,
                        .title = path_file_name(run->path),
                        .seed = run->scenario->match.world.seed,
                        .save_every_tick = run->options->record_full,
                        .cast = scripted_match_cast(run->match)};
    if (run->options->record_path != NULL &&
        (run->recording = recording_begin(&def, world, error)) == NULL) {
        return false;
    }
    def.path = NULL;
    run->evidence = run->options->keeps_evidence ? recording_begin(&def, world, error) : NULL;
    return true;
}

static void draw_picture(ScenarioRun *run, const char *caption, Events events) {
    picture_draw_world(text_buffer_open(&run->picture), path_file_name(run->path), caption,
                       scripted_match_world(run->match), events, &run->names);
    text_buffer_close(&run->picture);
}

static void picture_failure(ScenarioRun *run, const Expectation *failed, Events events) {
    Error caption;
    error_set(&caption, "expected %s, but %s", failed->text,
              checker_failure(run->checker, (uint32_t)(failed - run->scenario->expectations)));
    draw_picture(run, caption.text, events);
}

static void picture_any_fault(ScenarioRun *run, Events events) {
    for (uint32_t i = 0; i < run->options->bots.count; i++) {
        Error caption;
        if (run->options->keeps_evidence && run->picture.bytes == NULL &&
            scenario_run_fault(run, i, &caption)) {
            draw_picture(run, caption.text, events);
        }
    }
}

static int observe(ScenarioRun *run, Events events, Error *error) {
    World *world = scripted_match_world(run->match);
    offline_follow(run->bots, events);
    picture_any_fault(run, events);
    const Expectation *failed = checker_see(run->checker, world, events, &run->names);
    if (failed != NULL && run->options->keeps_evidence && run->picture.bytes == NULL) {
        picture_failure(run, failed, events);
    }
    if (run->options->trace && !trace_print(trace_world(world, events, &run->names), error)) {
        return EXIT_FAILED;
    }
    return run->recording == NULL || recording_check(run->recording, error) ? EXIT_OK : EXIT_FAILED;
}

static int step(ScenarioRun *run, Error *error) {
    Step step = scripted_match_step(run->match);
    World *replaced = NULL; /* it holds the events */
    int status = EXIT_OK;
    const Flip *flip = &run->options->flip;
    if (flip->tick == world_tick(scripted_match_world(run->match))) {
        World *flipped = flip_apply(flip, scripted_match_world(run->match), &run->names, error);
        replaced = flipped != NULL ? scripted_match_swap_world(run->match, flipped) : NULL;
        status = flipped != NULL ? EXIT_OK : EXIT_BAD_INPUT;
    }
    World *world = scripted_match_world(run->match);
    if (run->recording != NULL) {
        recording_add(run->recording, world, step);
    }
    if (run->evidence != NULL) {
        recording_add(run->evidence, world, step);
    }
    if (run->scenario->lesson.name[0] != '\0') {
        attempt_follow(&run->attempt, &run->scenario->lesson, world);
    }
    status = status == EXIT_OK ? observe(run, step.events, error) : status;
    world_destroy(replaced);
    return status;
}

static bool finish_recording(ScenarioRun *run, bool was_refused, Error *error) {
    World *world = scripted_match_world(run->match);
    if (run->evidence != NULL) {
        recording_finish(run->evidence, world);
    }
    if (run->recording == NULL) {
        return true;
    }
    recording_finish(run->recording, world);
    if (!records_in_memory(run->options)) {
        return recording_check(run->recording, error);
    }
    ReplayBytes replay = recording_bytes(run->recording);
    return was_refused || file_write(run->options->record_path, replay.bytes, replay.size,
                                     FILE_MODE_PUBLIC, error);
}

static int play(ScenarioRun *run, Error *error) {
    if (!start_recording(run, error)) {
        offline_finish(run->bots);
        return EXIT_BAD_INPUT;
    }
    Progress progress = progress_begin(path_file_name(run->path), run->scenario->ticks);
    progress.enabled &= !(run->options->trace && isatty(STDOUT_FILENO));
    int status = observe(run, (Events){0}, error);
    for (uint32_t tick = 0;
         tick < run->scenario->ticks && status == EXIT_OK && !interruption_is_pending(); tick++) {
        status = step(run, error);
        progress_update(&progress, tick);
    }
    progress_end(&progress);
    offline_finish(run->bots);
    picture_any_fault(run, (Events){0});
    if (!finish_recording(run, status == EXIT_BAD_INPUT, error)) {
        return EXIT_FAILED;
    }
    return status == EXIT_OK && run->options->trace && !trace_flush(error) ? EXIT_FAILED : status;
}

int scenario_run_play(ScenarioRun *run, Error *error) {
    const PlayOptions *options = run->options;
    if (options->bots.count > 0) {
        interruption_defer();
    }
    run->bots = offline_start(run->match, &options->bots, run->scenario->match.world.seed,
                              options->bot_timeout, error);
    if (run->bots == NULL) {
        error_prefix(error, "%s: ", run->path);
    }
    int status = run->bots != NULL ? play(run, error) : EXIT_BAD_INPUT;
    interruption_deliver();
    return status;
}

uint32_t scenario_run_failures(const ScenarioRun *run) {
    uint32_t failed = 0;
    for (uint32_t i = 0; i < run->scenario->expectation_count; i++) {
        failed += checker_failure(run->checker, i) != NULL;
    }
    return failed;
}

bool scenario_run_fault(const ScenarioRun *run, uint32_t bot, Error *sentence) {
    const BotFault *fault = offline_fault(run->bots, bot);
    if (fault->happened) {
        error_set(sentence, "tick %u: bot %s %s", fault->tick, run->options->bots.items[bot].name,
                  fault->cause.text);
    }
    return fault->happened;
}

bool scenario_run_passed(const ScenarioRun *run) {
    bool passed = scenario_run_failures(run) == 0;
    for (uint32_t i = 0; i < run->options->bots.count; i++) {
        passed &= !offline_fault(run->bots, i)->happened;
    }
    return passed;
}
