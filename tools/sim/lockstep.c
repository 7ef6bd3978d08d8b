/* Four worlds on the same commands. Bots look at the first; nobody looks at the second, so that a
   view that changed the world would show; the third forgets all that a save does not hold; and the
   fourth comes upon things in the opposite order. Each step is also taken with the seats
   reversed. */
#include <inttypes.h>
#include <stdio.h>

#include "base/check.h"
#include "tools/sim/commands.h"
#include "tools/sim/difference.h"
#include "tools/sim/paths.h"
#include "tools/sim/progress.h"
#include "tools/sim/recording.h"
#include "tools/sim/reseating.h"
#include "tools/sim/scenario_flags.h"

static const char NAME[] = "ratsnake-sim lockstep";

/* What the first world is compared with. */
typedef struct Counterpart {
    const char *name;  /* ends the name of its replay */
    const char *label; /* follows its values */
} Counterpart;

static const Counterpart UNSEEN = {"second", "in the second"};
static const Counterpart RELOADED = {"reloaded", "in the reloaded one"};
static const Counterpart REORDERED = {"reordered", "in the reordered one"};
static const Counterpart RESEATED = {"reseated", "with the seats reversed"};

typedef struct LockstepJob {
    const char *path, *record_folder;
    ScenarioFlags flags;
    Scenario scenario;
    uint64_t meals, deaths; /* over all seeds */
} LockstepJob;

/* The run of one seed. */
typedef struct Lockstep {
    LockstepJob *job;
    const char *label;
    ScriptedMatch *leader;
    ScriptedMatch *unseen, *reordered; /* only their worlds are stepped */
    World *reloaded;
    ReseatedStep reseated;
    Names names;
    Progress progress;

    /* The one that has parted from the first world, if any. */
    const Counterpart *stray;
    World *stray_world;
    Events stray_events;

    /* The second is the same as the first up to the tick on which a world strays. */
    Recording *recordings[2];
} Lockstep;

static World *leader_of(const Lockstep *lockstep) {
    return scripted_match_world(lockstep->leader);
}

static int report_stray(Lockstep *lockstep, const Counterpart *stray, Events led, World *world,
                        Events events) {
    const World *leader = leader_of(lockstep);
    const DiffSide sides[] = {{"in the first world", &lockstep->names, .world = leader},
                              {stray->label, &lockstep->names, .world = world}};
    progress_end(&lockstep->progress);
    printf("%s: FAILED at tick %u: %s", lockstep->label, world_tick(leader),
           stray == &RESEATED ? "a seat is favoured: " : "");
    print_tick_difference((TickResult){world_hash(leader), led},
                          (TickResult){world_hash(world), events}, sides);
    print_world_difference(leader, world, sides);
    lockstep->stray = stray;
    lockstep->stray_world = world;
    lockstep->stray_events = events;
    return EXIT_FAILED;
}

static int compare(Lockstep *lockstep, const Counterpart *counterpart, Events led, World *world,
                   Events events) {
    bool same = tick_results_agree((TickResult){world_hash(leader_of(lockstep)), led},
                                   (TickResult){world_hash(world), events});
    return same ? EXIT_OK : report_stray(lockstep, counterpart, led, world, events);
}

static int report_bad_save(Lockstep *lockstep, const Error *error) {
    progress_end(&lockstep->progress);
    printf("%s: FAILED at tick %u: its own save does not load: %s\n", lockstep->label,
           world_tick(leader_of(lockstep)), error->text);
    return EXIT_FAILED;
}

static int reload(Lockstep *lockstep, const World *world, Events led) {
    Error error;
    const Flip *flip = &lockstep->job->flags.flip;
    bool flips = flip->tick > 0 && flip->tick == world_tick(world);
    World *copy =
        flips ? flip_apply(flip, world, &lockstep->names, &error) : reload_world(world, &error);
    world_destroy(lockstep->reloaded);
    lockstep->reloaded = copy;
    if (copy != NULL) {
        return compare(lockstep, &RELOADED, led, copy, led);
    }
    progress_end(&lockstep->progress);
    return flips ? flags_report(NAME, &error, EXIT_BAD_INPUT) : report_bad_save(lockstep, &error);
}

static int follow(Lockstep *lockstep, const Counterpart *counterpart, World *world, Step step) {
    Events events = world_step(world, step.commands, step.command_count);
    return compare(lockstep, counterpart, step.events, world, events);
}

/* The seats come last, since a fault of any other kind would look like theirs too. */
static int check_step(Lockstep *lockstep, Step step) {
    Error error;
    ReseatedStep *reseated = &lockstep->reseated;
    reseated_step_free(reseated);
    bool loads =
        reseated_step_take(reseated, lockstep->reloaded, step, leader_of(lockstep), &error);
    if (follow(lockstep, &UNSEEN, scripted_match_world(lockstep->unseen), step) != EXIT_OK ||
        follow(lockstep, &RELOADED, lockstep->reloaded, step) != EXIT_OK ||
        follow(lockstep, &REORDERED, scripted_match_world(lockstep->reordered), step) != EXIT_OK) {
        return EXIT_FAILED;
    }
    int status = reload(lockstep, lockstep->reloaded, step.events);
    if (status != EXIT_OK || reseated->is_fair) {
        return status;
    }
    return loads ? report_stray(lockstep, &RESEATED, step.events, reseated->world,
                                (Events){reseated->events, reseated->event_count})
                 : report_bad_save(lockstep, &error);
}

static World *second_world_to_record(const Lockstep *lockstep) {
    return lockstep->stray != NULL ? lockstep->stray_world : leader_of(lockstep);
}

static int step_all(Lockstep *lockstep) {
    Step step = scripted_match_step(lockstep->leader);
    for (uint32_t i = 0; i < step.events.count; i++) {
        lockstep->job->meals += step.events.items[i].type == EVENT_EAT;
        lockstep->job->deaths += step.events.items[i].type == EVENT_DEATH;
    }
    int status = check_step(lockstep, step);
    if (lockstep->recordings[0] != NULL) {
        recording_add(lockstep->recordings[0], leader_of(lockstep), step);
        step.events = lockstep->stray != NULL ? lockstep->stray_events : step.events;
        recording_add(lockstep->recordings[1], second_world_to_record(lockstep), step);
    }
    return status;
}

static void begin_recordings(Lockstep *lockstep) {
    Error unused; /* they are gathered in memory */
    RecordingDef def = {.title = path_file_name(lockstep->job->path),
                        .seed = lockstep->job->scenario.match.world.seed,
                        .cast = scripted_match_cast(lockstep->leader)};
    lockstep->recordings[0] = recording_begin(&def, leader_of(lockstep), &unused);
    lockstep->recordings[1] = recording_begin(&def, second_world_to_record(lockstep), &unused);
}

/* `ending` is NULL for the first world. */
static bool write_replay(const Lockstep *lockstep, const char *ending, char path[PATH_SIZE],
                         Error *error) {
    const LockstepJob *job = lockstep->job;
    char stem[RUN_STEM_SIZE];
    snprintf(path, PATH_SIZE, "%s/%s%s%s.rsr", job->record_folder,
             scenario_run_stem(job->path, &job->scenario, &job->flags, stem),
             ending != NULL ? "-" : "", ending != NULL ? ending : "");
    ReplayBytes replay = recording_bytes(lockstep->recordings[ending != NULL]);
    return file_write(path, replay.bytes, replay.size, FILE_MODE_PUBLIC, error);
}

static bool finish_recordings(Lockstep *lockstep, Error *error) {
    char paths[2][PATH_SIZE];
    recording_finish(lockstep->recordings[0], leader_of(lockstep));
    recording_finish(lockstep->recordings[1], second_world_to_record(lockstep));
    bool written =
        write_replay(lockstep, NULL, paths[0], error) &&
        (lockstep->stray == NULL || write_replay(lockstep, lockstep->stray->name, paths[1], error));
    if (written && lockstep->stray != NULL) {
        printf("the two are in %s and %s\n", paths[0], paths[1]);
    }
    recording_destroy(lockstep->recordings[0]);
    recording_destroy(lockstep->recordings[1]);
    return written;
}

static int play(Lockstep *lockstep) {
    const LockstepJob *job = lockstep->job;
    uint32_t ticks = job->scenario.ticks;
    lockstep->progress = progress_begin(path_file_name(lockstep->label), ticks);
    int status = reload(lockstep, scripted_match_world(lockstep->unseen), (Events){0});
    if (job->record_folder != NULL) {
        begin_recordings(lockstep);
    }
    for (uint32_t tick = 0; tick < ticks && status == EXIT_OK; tick++) {
        progress_update(&lockstep->progress, tick);
        status = step_all(lockstep);
    }
    progress_end(&lockstep->progress);
    if (status == EXIT_OK) {
        printf("%s: ok: 4 worlds agree on all %u ticks, last hash %016" PRIx64 "\n",
               lockstep->label, ticks, world_hash(lockstep->reloaded));
    }
    Error error;
    if (job->record_folder != NULL && !finish_recordings(lockstep, &error)) {
        return flags_report(NAME, &error, max_i32(status, EXIT_FAILED));
    }
    return status;
}

static int check_seed(LockstepJob *job) {
    char label[PATH_SIZE];
    Lockstep lockstep = {.job = job,
                         .label = scenario_run_label(job->path, &job->scenario, &job->flags, label),
                         .leader = scenario_start(&job->scenario),
                         .unseen = scenario_start(&job->scenario),
                         .reordered = scenario_start(&job->scenario)};
    world_reverse_order(scripted_match_world(lockstep.reordered));
    lockstep.names = names_of_match(lockstep.leader);
    int status = play(&lockstep);
    fflush(stdout);
    reseated_step_free(&lockstep.reseated);
    world_destroy(lockstep.reloaded);
    scripted_match_destroy(lockstep.reordered);
    scripted_match_destroy(lockstep.unseen);
    scripted_match_destroy(lockstep.leader);
    return status;
}

/* The meals and deaths say how much there was to get wrong. */
static int check_seeds(LockstepJob *job) {
    uint32_t count = scenario_run_count(&job->scenario, &job->flags);
    uint32_t failed = 0;
    for (uint32_t run = 0; run < count; run++) {
        scenario_choose_run(&job->scenario, &job->flags, run);
        int status = check_seed(job);
        if (status == EXIT_BAD_INPUT) {
            return status;
        }
        failed += status != EXIT_OK;
    }
    if (count > 1 && failed > 0) {
        printf("%s: FAILED: %u of %u seeds\n", job->path, failed, count);
    } else if (count > 1) {
        printf("%s: ok: %u seeds, and no seat was favoured in %" PRIu64 " meals and %" PRIu64
               " deaths\n",
               job->path, count, job->meals, job->deaths);
    }
    return failed > 0 ? EXIT_FAILED : EXIT_OK;
}

int lockstep_command(int argc, char **argv) {
    LockstepJob job = {0};
    const Flag flags[] = {
        seed_flag(&job.flags),
        seeds_flag(&job.flags),
        ticks_flag(&job.flags),
        rules_flag(&job.flags),
        {"record-dir", "DIR", "Write a replay of each run here, and one of any world that differs.",
         .text = &job.record_folder},
        flip_flag(&job.flags),
    };
    const Usage usage = {
        NAME,
        "SCENARIO",
        "Looks for what is not deterministic. It steps four worlds on the same commands and\n"
        "compares them: bots look at one and not at another, one is saved and loaded on every\n"
        "tick, and one keeps things in the opposite order. It also takes each step with the\n"
        "seats reversed, which must change no outcome.",
        flags,
        COUNT_OF(flags),
        .min_arguments = 1,
        .max_arguments = 1};
    Arguments arguments;
    int status;
    if (!flags_parse(&usage, argc, argv, &arguments, &status)) {
        return status;
    }
    Error error;
    job.path = arguments.values[0];
    if (!scenario_flags_check(&job.flags, &error) ||
        !scenario_read_with_flags(job.path, &job.flags, &job.scenario, &error)) {
        return flags_report(NAME, &error, EXIT_BAD_INPUT);
    }
    bool is_ready = job.record_folder == NULL || path_make_folder(job.record_folder, &error);
    status = is_ready ? check_seeds(&job) : flags_report(NAME, &error, EXIT_BAD_INPUT);
    scenario_free(&job.scenario);
    return status;
}
