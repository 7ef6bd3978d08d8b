/* Three worlds on the same commands. Bots look at the first; nobody looks at the second, so that
   a view that changed the world would show; the third forgets all that a save does not hold. */
#include <inttypes.h>
#include <stdio.h>

#include "base/check.h"
#include "tools/sim/commands.h"
#include "tools/sim/difference.h"
#include "tools/sim/progress.h"
#include "tools/sim/scenario_flags.h"

static const char NAME[] = "ratsnake-sim lockstep";

typedef struct Lockstep {
    const char *path;
    ScenarioFlags flags;
    Scenario scenario;
    ScriptedMatch *leader;
    ScriptedMatch *twin; /* only its world is stepped */
    World *reloaded;
    Names names;
    Progress progress;
} Lockstep;

static bool agrees(Lockstep *lockstep, Events led, const World *world, Events events,
                   const char *label) {
    const World *leader = scripted_match_world(lockstep->leader);
    TickResult first = {world_hash(leader), led};
    TickResult other = {world_hash(world), events};
    if (tick_results_agree(first, other)) {
        return true;
    }
    const DiffSide sides[] = {{"in the first world", &lockstep->names, .world = leader},
                              {label, &lockstep->names, .world = world}};
    progress_end(&lockstep->progress);
    printf("%s: FAILED at tick %u: ", lockstep->path, world_tick(leader));
    print_tick_difference(first, other, sides);
    print_world_difference(leader, world, sides);
    return false;
}

static int reload(Lockstep *lockstep, const World *world) {
    Error error;
    Tick tick = world_tick(world);
    bool flips = tick > 0 && tick == lockstep->flags.flip.tick;
    World *copy = flips ? flip_apply(&lockstep->flags.flip, world, &lockstep->names, &error)
                        : reload_world(world, &error);
    world_destroy(lockstep->reloaded);
    lockstep->reloaded = copy;
    if (copy != NULL) {
        bool same = agrees(lockstep, (Events){0}, copy, (Events){0}, "in the reloaded one");
        return same ? EXIT_OK : EXIT_FAILED;
    }
    progress_end(&lockstep->progress);
    if (flips) {
        return flags_report(NAME, &error, EXIT_BAD_INPUT);
    }
    printf("%s: FAILED at tick %u: its own save does not load: %s\n", lockstep->path, tick,
           error.text);
    return EXIT_FAILED;
}

static bool follows(Lockstep *lockstep, Step step, World *world, const char *label) {
    Events events = world_step(world, step.commands, step.command_count);
    return agrees(lockstep, step.events, world, events, label);
}

static int step_all(Lockstep *lockstep) {
    Step step = scripted_match_step(lockstep->leader);
    if (!follows(lockstep, step, scripted_match_world(lockstep->twin), "in the second") ||
        !follows(lockstep, step, lockstep->reloaded, "in the reloaded one")) {
        return EXIT_FAILED;
    }
    return reload(lockstep, lockstep->reloaded);
}

static int play(Lockstep *lockstep) {
    uint32_t ticks = lockstep->scenario.ticks;
    lockstep->progress = progress_begin(name_of_file(lockstep->path), ticks);
    int status = reload(lockstep, scripted_match_world(lockstep->twin));
    for (uint32_t tick = 0; tick < ticks && status == EXIT_OK; tick++) {
        progress_update(&lockstep->progress, tick);
        status = step_all(lockstep);
    }
    progress_end(&lockstep->progress);
    if (status == EXIT_OK) {
        printf("%s: ok: 3 worlds agree on all %u ticks, last hash %016" PRIx64 "\n", lockstep->path,
               ticks, world_hash(lockstep->reloaded));
    }
    return status;
}

int lockstep_command(int argc, char **argv) {
    Lockstep lockstep = {0};
    const Flag flags[] = {seed_flag(&lockstep.flags), ticks_flag(&lockstep.flags),
                          flip_flag(&lockstep.flags)};
    const Usage usage = {NAME,
                         "SCENARIO",
                         "Steps three worlds on the same commands, saves and reloads one of them "
                         "on every tick, and compares them.",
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
    lockstep.path = arguments.values[0];
    if (!scenario_read_with_flags(lockstep.path, &lockstep.flags, &lockstep.scenario, &error)) {
        return flags_report(NAME, &error, EXIT_BAD_INPUT);
    }
    lockstep.leader = scenario_start(&lockstep.scenario);
    lockstep.twin = scenario_start(&lockstep.scenario);
    lockstep.names = names_of_match(lockstep.leader);
    status = play(&lockstep);
    world_destroy(lockstep.reloaded);
    scripted_match_destroy(lockstep.twin);
    scripted_match_destroy(lockstep.leader);
    scenario_free(&lockstep.scenario);
    return status;
}
