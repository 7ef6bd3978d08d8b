#include "tools/bench/extraction.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>

#include "base/check.h"
#include "base/tick.h"
#include "os/clock.h"
#include "tools/bench/rig.h"

enum { MINUTE_TICKS = 60 * TICKS_PER_SECOND, SPAN_TICKS = 10 * TICKS_PER_SECOND };

static const char HOUR[] = "[match]\nticks = 216000\n"
                           "[rules]\nedition = 2\nseats = 16\nbots = 16\nround_seconds = 3600\n";

static double children_cpu_ms(void) {
    struct rusage usage;
    CHECK(getrusage(RUSAGE_CHILDREN, &usage) == 0);
    return 1e3 * (double)(usage.ru_utime.tv_sec + usage.ru_stime.tv_sec) +
           1e-3 * (double)(usage.ru_utime.tv_usec + usage.ru_stime.tv_usec);
}

static bool record_hour(const Rig *rig, char replay[PATH_SIZE], Error *error) {
    char scenario[PATH_SIZE];
    const char *arguments[] = {"ratsnake-sim", "run", scenario, "--record", replay, NULL};
    return path_join(scenario, rig->folder, "hour.ini", error) &&
           path_join(replay, rig->folder, "hour.rsr", error) &&
           file_write(scenario, HOUR, strlen(HOUR), FILE_MODE_PUBLIC, error) &&
           (rig_run(rig->programs, arguments, "/dev/null") == EXIT_OK ||
            error_set(error, "ratsnake-sim run failed"));
}

/* A whole minute is the worst place to start: it is the furthest from the saved world used. */
static bool time_extract(const Rig *rig, const char *replay, uint32_t minute, Error *error) {
    char from[32];
    char to[32];
    char output[PATH_SIZE];
    snprintf(from, sizeof from, "--from=%u", minute * MINUTE_TICKS);
    snprintf(to, sizeof to, "--to=%u", minute * MINUTE_TICKS + SPAN_TICKS);
    snprintf(output, sizeof output, "--output=%s/extract.ini", rig->folder);
    const char *arguments[] = {"ratsnake-sim", "extract", replay, from, to, output, NULL};
    double cpu_before = children_cpu_ms();
    Microseconds began = clock_now();
    if (rig_run(rig->programs, arguments, "/dev/null") != EXIT_OK) {
        return error_set(error, "ratsnake-sim extract failed");
    }
    printf("%6u %8.0f %8.0f\n", minute, children_cpu_ms() - cpu_before,
           (double)(clock_now() - began) / 1e3);
    return true;
}

bool extraction_measure(const char *programs, const char *replay, Error *error) {
    static const uint32_t MINUTES[] = {1, 15, 30, 45, 59};
    Rig rig = {.programs = programs, .folder = "/tmp/ratsnake-bench-XXXXXX"};
    if (mkdtemp(rig.folder) == NULL) {
        return error_set(error, "cannot make %s: %s", rig.folder, strerror(errno));
    }
    char recorded[PATH_SIZE];
    bool done = replay != NULL || record_hour(&rig, recorded, error);
    if (done) {
        puts("Extracting ten seconds from an hour's replay. The goal is under 1000 ms.");
        printf("%6s %8s %8s\n", "minute", "CPU ms", "wall ms");
    }
    for (size_t i = 0; done && i < COUNT_OF(MINUTES); i++) {
        done = time_extract(&rig, replay != NULL ? replay : recorded, MINUTES[i], error);
    }
    rig_remove(&rig);
    return done;
}
