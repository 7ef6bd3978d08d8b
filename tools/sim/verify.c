#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/check.h"
#include "tools/sim/commands.h"
#include "tools/sim/difference.h"
#include "tools/sim/paths.h"
#include "tools/sim/progress.h"
#include "tools/sim/saves.h"

static const char NAME[] = "ratsnake-sim verify";

static bool matches_save(const Rerun *rerun) {
    ReplayBytes recorded = rerun->frame->world;
    if (recorded.size == 0) {
        return true;
    }
    size_t size;
    uint8_t *bytes = save_world(rerun->world, &size);
    bool same = size == recorded.size && memcmp(bytes, recorded.bytes, size) == 0;
    free(bytes);

    /* A later release of the same revision may lay the same world out in other bytes. */
    Error error;
    World *loaded = same ? NULL : world_load(recorded.bytes, recorded.size, &error);
    if (loaded != NULL) {
        same = world_hash(loaded) == world_hash(rerun->world);
        world_destroy(loaded);
    }
    return same;
}

static TickResult as_recorded(const Rerun *rerun) {
    return (TickResult){rerun->frame->hash, rerun->frame->events};
}

static TickResult as_run_again(const Rerun *rerun) {
    return (TickResult){world_hash(rerun->world), rerun->events};
}

static bool agrees(const Rerun *rerun) {
    return tick_results_agree(as_recorded(rerun), as_run_again(rerun)) && matches_save(rerun);
}

static void explain_by_next_save(Rerun *rerun, const DiffSide sides[2]) {
    Error error;
    while (rerun->frame->world.size == 0) {
        if (rerun_next(rerun, &error) != REPLAY_OK) {
            printf("no saved world follows, so the field cannot be named\n");
            return;
        }
    }
    World *recorded = world_load(rerun->frame->world.bytes, rerun->frame->world.size, &error);
    if (recorded == NULL) {
        printf("the world saved at tick %u does not load: %s\n", rerun->frame->tick, error.text);
        return;
    }
    print_saved_difference(recorded, rerun->world, sides);
    world_destroy(recorded);
}

static void explain(const char *path, Rerun *rerun) {
    const DiffSide sides[] = {{"in the replay", &rerun->names, .frame = rerun->frame},
                              {"when run again", &rerun->names, .world = rerun->world}};
    TickResult recorded = as_recorded(rerun);
    TickResult again = as_run_again(rerun);
    printf("%s: FAILED at tick %u: ", path, rerun->frame->tick);
    if (tick_results_agree(recorded, again)) {
        printf("the saved world differs\n");
    } else {
        print_tick_difference(recorded, again, sides);
    }
    if (recorded.hash != again.hash || !matches_save(rerun)) {
        explain_by_next_save(rerun, sides);
    }
}

/* The file is whole and nothing differed, which proves the match only if hashes were compared. */
static int report_end(const char *path, const Rerun *rerun, bool integrity_only) {
    const ReplayInfo *info = replay_info(rerun->reader);
    if (info->frame_count == 0) {
        printf("%s: FAILED: it holds no tick, so nothing was compared\n", path);
        return EXIT_FAILED;
    }
    if (rerun->simulates) {
        printf("%s: ok: %u ticks, every hash agrees\n", path, info->frame_count - 1);
        return EXIT_OK;
    }
    printf("%s: %s: %u ticks, intact; no hash was compared, since it was recorded under rules "
           "revision %u and this is revision %d%s\n",
           path, integrity_only ? "ok" : "FAILED", info->frame_count - 1, info->rules_revision,
           (int)rules_revision(&info->rules),
           integrity_only ? "" : "; --integrity-only accepts that");
    return integrity_only ? EXIT_OK : EXIT_FAILED;
}

static int verify_frames(const char *path, Rerun *rerun, bool integrity_only) {
    Progress progress =
        progress_begin(path_file_name(path), replay_info(rerun->reader)->frame_count);
    Error error;
    ReplayStatus status;
    while ((status = rerun_next(rerun, &error)) == REPLAY_OK &&
           (!rerun->simulates || agrees(rerun))) {
        progress_update(&progress, rerun->frame->index);
    }
    progress_end(&progress);
    if (status == REPLAY_END) {
        return report_end(path, rerun, integrity_only);
    }
    if (status == REPLAY_OK) {
        explain(path, rerun);
        return EXIT_FAILED;
    }
    error_prefix(&error, "%s: ", path);
    return flags_report(NAME, &error, EXIT_FAILED);
}

static int verify_replay(const char *path, ReplayReader *reader, void *integrity_only) {
    Rerun rerun = rerun_begin(reader);
    int status = verify_frames(path, &rerun, *(bool *)integrity_only);
    rerun_end(&rerun);
    return status;
}

int verify_command(int argc, char **argv) {
    bool integrity_only = false;
    const Flag flags[] = {
        {"integrity-only", NULL, "Accept an intact replay whose hashes this build cannot compare.",
         .on = &integrity_only},
    };
    const Usage usage = {NAME,
                         "REPLAY...",
                         "Runs each replay's commands again and compares every hash.",
                         flags,
                         COUNT_OF(flags),
                         .min_arguments = 1,
                         .max_arguments = INT_MAX};
    Arguments arguments;
    int status;
    if (!flags_parse(&usage, argc, argv, &arguments, &status)) {
        return status;
    }
    status = EXIT_OK;
    for (int i = 0; i < arguments.count; i++) {
        status =
            max_i32(status, replay_use(NAME, arguments.values[i], verify_replay, &integrity_only));
        fflush(stdout);
    }
    return status;
}
