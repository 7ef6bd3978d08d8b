/* What `./run bench` runs. Its figures are ratios within one run, and no test depends on them. */
#include <stdio.h>
#include <sys/resource.h>

#include "base/check.h"
#include "config/flags.h"
#include "tools/bench/extraction.h"
#include "tools/bench/front_door.h"
#include "tools/bench/loads.h"
#include "tools/bench/rig.h"
#include "tools/bench/soak.h"
#include "tools/bench/tournaments.h"

static const char PROGRAM[] = "./run bench";

/* The floor's clients have a socket each. */
static void allow_many_sockets(void) {
    struct rlimit limit;
    CHECK(getrlimit(RLIMIT_NOFILE, &limit) == 0);
    limit.rlim_cur = limit.rlim_max;
    setrlimit(RLIMIT_NOFILE, &limit);
}

static bool measure_simulation(const char *programs, Error *error) {
    puts("\nThe simulation alone:");
    fflush(stdout);
    const char *arguments[] = {"ratsnake-sim", "bench", NULL};
    return rig_run(programs, arguments, NULL) == EXIT_OK ||
           error_set(error, "ratsnake-sim bench failed");
}

int main(int argc, char **argv) {
    const char *programs = "build/bin";
    uint32_t only = EVERY_LOAD;
    uint32_t seconds = 20;
    uint32_t soak_seconds = 0;
    bool hub = false;
    bool extract = false;
    const char *replay = NULL;
    const char *seeds = NULL;
    const char *release = NULL;
    const Flag flags[] = {
        {"only", "LOAD", "Measure one load.", .choice = &only, .choices = LOAD_NAMES},
        {"seconds", "S", "How long to measure each load (20).", .whole = &seconds, .min = 1,
         .max = 240},
        {"against", "DIR",
         "Compare with release 1.0, whose programs are in DIR, in alternating runs.",
         .text = &release},
        {"soak", "S", "Instead, join, leave and change rounds for this long.",
         .whole = &soak_seconds, .min = 1, .max = 86400},
        {"hub", NULL, "Instead, measure the hub under simulated members.", .on = &hub},
        {"tournament", "A..B", "Instead, time tournaments of bots over these seeds.",
         .text = &seeds},
        {"extract", NULL, "Instead, time extracting ten seconds from an hour's replay.",
         .on = &extract},
        {"replay", "FILE", "The same with this replay of an hour, and not a new one.",
         .text = &replay},
        {"programs", "DIR", "Where the programs are (build/bin).", .text = &programs},
    };
    const Usage usage = {.name = PROGRAM,
                         .summary = "Measures the real server under a swarm, beside a bare loop of "
                                    "system calls, on loopback.",
                         .flags = flags,
                         .flag_count = COUNT_OF(flags)};
    Arguments arguments;
    int status;
    if (!flags_parse(&usage, argc, argv, &arguments, &status)) {
        return status;
    }
    Error error;
    extract |= replay != NULL;
    if (extract + hub + (seeds != NULL) + (soak_seconds > 0) + (release != NULL) > 1) {
        error_set(&error, "give only one of --against, --soak, --hub, --tournament and --extract");
        return flags_report(PROGRAM, &error, EXIT_BAD_INPUT);
    }
    allow_many_sockets();
    bool done;
    if (extract) {
        done = extraction_measure(programs, replay, &error);
    } else if (hub) {
        done = front_door_measure(programs, seconds, &error);
    } else if (seeds != NULL) {
        done = tournaments_measure(programs, seeds, &error);
    } else if (soak_seconds > 0) {
        done = soak_run(programs, soak_seconds, &error);
    } else if (release != NULL) {
        done = loads_compare(programs, release, only, seconds, &error);
    } else {
        done = loads_measure(programs, only, seconds, &error) &&
               (only != EVERY_LOAD || measure_simulation(programs, &error));
    }
    return done ? EXIT_OK : flags_report(PROGRAM, &error, EXIT_FAILED);
}
