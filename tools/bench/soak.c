#include "tools/bench/soak.h"

#include <glob.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/check.h"
#include "base/fixed.h"
#include "base/memory.h"
#include "base/random.h"
#include "os/clock.h"
#include "tools/bench/rig.h"

enum { SWARMS = 4, CLIENTS_MAX = 20, STAY_SECONDS_MAX = 60, REPORT_SECONDS = 120 };

static const char *const SETTINGS[] = {"server.record=on", "rules.round_seconds=45",
                                       "server.results_seconds=2", NULL};

static const char *const ERROR_METRICS[] = {
    "ratsnake_packets_malformed_total", "ratsnake_refusals_total",
    "ratsnake_backlog_closes_total",    "ratsnake_store_failures_total",
    "ratsnake_replays_cut_short_total", "ratsnake_send_failures_total",
};

typedef struct Soak {
    Rig rig;
    Random random;
    uint32_t swarms_started;
    RigSwarm swarms[SWARMS];
    Microseconds ends_at[SWARMS]; /* 0 while none runs there */
    double errors;
} Soak;

static void finish_swarm(Soak *soak, uint32_t slot) {
    if (soak->ends_at[slot] == 0) {
        return;
    }
    cJSON *report = rig_finish_swarm(&soak->swarms[slot]);
    soak->errors += report_number(report, "clients") - report_number(report, "joined") +
                    report_number(report, "dropped") + report_number(report, "decode_errors");
    cJSON_Delete(report);
    soak->ends_at[slot] = 0;
}

static void replace_due_swarms(Soak *soak, uint32_t seconds_left) {
    for (uint32_t slot = 0; slot < SWARMS; slot++) {
        if (clock_now() < soak->ends_at[slot]) {
            continue;
        }
        finish_swarm(soak, slot);
        uint32_t clients = 1 + random_below(&soak->random, CLIENTS_MAX);
        uint32_t stay = 1 + random_below(&soak->random, min_u32(seconds_left, STAY_SECONDS_MAX));
        soak->swarms[slot] = rig_start_swarm(&soak->rig, clients, stay, ++soak->swarms_started);
        soak->ends_at[slot] = clock_now() + SECONDS(stay + 1);
    }
}

static void print_progress(const Rig *rig, uint32_t second) {
    printf("%7u %7.0f %6.0f %6.0f %6.1f\n", second, rig_metric(rig, "ratsnake_players"),
           rig_metric(rig, "ratsnake_joins_total"), rig_metric(rig, "ratsnake_rounds_total"),
           program_megabytes(rig->server, "VmRSS:"));
    fflush(stdout);
}

static void churn(Soak *soak, uint32_t seconds) {
    puts("seconds players  joins rounds     MB");
    Microseconds start = clock_now();
    for (uint32_t second = 1; second <= seconds; second++) {
        replace_due_swarms(soak, seconds - second);
        sleep_until(start + SECONDS(second));
        if (second % REPORT_SECONDS == 0 || second == seconds) {
            print_progress(&soak->rig, second);
        }
    }
    for (uint32_t slot = 0; slot < SWARMS; slot++) {
        finish_swarm(soak, slot);
    }
    for (size_t i = 0; i < COUNT_OF(ERROR_METRICS); i++) {
        soak->errors += rig_metric(&soak->rig, ERROR_METRICS[i]);
    }
}

static bool verify_replays(const Rig *rig, size_t *count) {
    char path[PATH_SIZE];
    snprintf(path, sizeof path, "%s/replays/*.rsr", rig->folder);
    glob_t found;
    if (glob(path, 0, NULL, &found) != 0) {
        return false;
    }
    *count = found.gl_pathc;
    const char **arguments = memory_new(found.gl_pathc + 3, sizeof(char *));
    arguments[0] = "ratsnake-sim";
    arguments[1] = "verify";
    memcpy(arguments + 2, found.gl_pathv, found.gl_pathc * sizeof(char *));
    snprintf(path, sizeof path, "%s/verify.log", rig->folder);
    bool verified = rig_run(rig->programs, arguments, path) == EXIT_OK;
    free(arguments);
    globfree(&found);
    return verified;
}

bool soak_run(const char *programs, uint32_t seconds, Error *error) {
    Soak soak = {.random = random_seeded(1, 0)};
    if (!rig_start(&soak.rig, programs, SETTINGS, error)) {
        return false;
    }
    churn(&soak, seconds);
    soak.errors += rig_stop(&soak.rig) != EXIT_OK;
    size_t replays = 0;
    bool verified = verify_replays(&soak.rig, &replays);
    printf("%.0f errors; %zu replays, %s\n", soak.errors, replays,
           verified ? "all verified" : "NOT all verified");
    if (soak.errors != 0 || !verified) {
        return error_set(error, "the soak failed; its files are in %s", soak.rig.folder);
    }
    rig_remove(&soak.rig);
    return true;
}
