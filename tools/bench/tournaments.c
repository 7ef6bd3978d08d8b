#include "tools/bench/tournaments.h"

#include <sched.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <unistd.h>

#include "base/check.h"
#include "base/tick.h"
#include "os/clock.h"
#include "tools/bench/rig.h"

enum {
    ARGUMENTS_MAX = 24,
    FLAG_SIZE = 40,
    STANDINGS_SIZE_MAX = 65536,
    GOAL_BUILT_IN = 500,
    GOAL_PROGRAM = 50
};

/* It parses each line, as any real bot must, and circles so that it lives to get its views. */
static const char INSTANT_BOT[] =
    "--bot=instant=python3 -c 'import json, sys\n"
    "for line in map(json.loads, sys.stdin):\n"
    "    if line[\"type\"] == \"view\":\n"
    "        print(json.dumps({\"target\": line[\"you\"][\"angle\"] + 90}), flush=True)'";

static const char *const BUILT_IN_BOTS[] = {"trapper:80", "ace",    "chaser",  "penner",
                                            "raider",     "ace:80", "griefer", "trapper"};

typedef struct Entrants {
    const char *label;
    uint32_t built_in;
    bool has_program;
} Entrants;

static const Entrants FIELDS[] = {
    {"2 built-in", 2, false},           {"8 built-in", 8, false},
    {"16 built-in", 16, false},         {"a program, 1 built-in", 1, true},
    {"a program, 7 built-in", 7, true},
};

/* It covers the bots too, since each process waits for its own children. */
static double children_cpu_seconds(void) {
    struct rusage usage;
    CHECK(getrusage(RUSAGE_CHILDREN, &usage) == 0);
    return (double)(usage.ru_utime.tv_sec + usage.ru_stime.tv_sec) +
           (double)(usage.ru_utime.tv_usec + usage.ru_stime.tv_usec) / 1e6;
}

/* The caller deletes the standings, which are NULL if there were none. */
static cJSON *hold(const char *programs, const char *seeds, const Entrants *field, Error *error) {
    const char *arguments[ARGUMENTS_MAX] = {"ratsnake-sim", "tournament", "--json", "--seeds",
                                            seeds};
    size_t count = 5;
    char flags[ARGUMENTS_MAX][FLAG_SIZE];
    for (uint32_t i = 0; i < field->built_in; i++) {
        snprintf(flags[i], FLAG_SIZE, "--bot=b%u=%s", i,
                 BUILT_IN_BOTS[i % COUNT_OF(BUILT_IN_BOTS)]);
        arguments[count++] = flags[i];
    }
    arguments[count] = field->has_program ? INSTANT_BOT : NULL;
    char path[] = "/tmp/ratsnake-standings-XXXXXX";
    int file = mkstemp(path);
    if (file < 0) {
        return NULL;
    }
    size_t size;
    char *text = rig_run(programs, arguments, path) == EXIT_OK
                     ? file_read(path, STANDINGS_SIZE_MAX, &size, error)
                     : NULL;
    close(file);
    unlink(path);
    cJSON *result = cJSON_Parse(text);
    free(text);
    return result;
}

static bool is_clean(const cJSON *result) {
    bool clean = result != NULL;
    const cJSON *row;
    cJSON_ArrayForEach(row, cJSON_GetObjectItem(result, "standings")) {
        clean &= report_number(row, "faults") == 0;
    }
    return clean;
}

bool tournaments_measure(const char *programs, const char *seeds, Error *error) {
    cpu_set_t cores;
    CHECK(sched_getaffinity(0, sizeof cores, &cores) == 0);
    printf("Seconds of play for each second of CPU, and of the clock on %d cores:\n",
           CPU_COUNT(&cores));
    printf("%-22s %8s %8s %8s\n", "bots", "CPU", "goal", "clock");
    for (const Entrants *field = FIELDS; field < FIELDS + COUNT_OF(FIELDS); field++) {
        fflush(stdout);
        double cpu_before = children_cpu_seconds();
        Microseconds began = clock_now();
        cJSON *result = hold(programs, seeds, field, error);
        double played = report_number(result, "ticks") / TICKS_PER_SECOND;
        bool clean = is_clean(result);
        cJSON_Delete(result);
        if (!clean) {
            return error_set(error, "the tournament of %s failed", field->label);
        }
        printf("%-22s %8.0f %8d %8.0f\n", field->label,
               played / (children_cpu_seconds() - cpu_before),
               field->has_program ? GOAL_PROGRAM : GOAL_BUILT_IN,
               played * 1e6 / (double)(clock_now() - began));
    }
    return true;
}
