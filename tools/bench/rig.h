/* The real server and real swarms, started on loopback in a folder that is removed afterwards. */
#pragma once

#include <cJSON.h>

#include "os/file.h"
#include "proto/io/address.h"
#include "tools/bench/system.h"

enum { RIG_SETTINGS_MAX = 8 };

typedef struct Rig {
    const char *programs; /* the folder that holds them */
    char folder[64];
    pid_t server;
    NetAddress game, admin, web;
    const char *link; /* what swarms play over: "enet" unless it is changed */
} Rig;

typedef struct RigSwarm {
    pid_t process;
    char report_path[PATH_SIZE];
} RigSwarm;

/* `settings` are SECTION.KEY=VALUE, ending with NULL. Returns once the server answers. */
bool rig_start(Rig *rig, const char *programs, const char *const *settings, Error *error);

/* The same for release 1.0, which has no web port. */
bool rig_start_1_0(Rig *rig, const char *programs, const char *const *settings, Error *error);

/* A hub stands in the server's place, on the `web` port. */
bool rig_start_hub(Rig *rig, const char *programs, const char *token, Error *error);

/* Returns the server's exit status. The folder stays until rig_remove. */
int rig_stop(Rig *rig);
void rig_remove(const Rig *rig);

/* NaN if the server does not answer. */
double rig_metric(const Rig *rig, const char *name);

/* Each swarm that runs at one time needs a seed of its own. */
RigSwarm rig_start_swarm(const Rig *rig, uint32_t clients, uint32_t seconds, uint32_t seed);

/* Waits for it to end. The caller deletes the report, which is NULL if there was none. */
cJSON *rig_finish_swarm(const RigSwarm *swarm);

/* NaN if the report lacks it. */
static inline double report_number(const cJSON *report, const char *key) {
    return cJSON_GetNumberValue(cJSON_GetObjectItem(report, key));
}

/* Runs another of the programs to its end, with its output in the file. Returns its exit status. */
int rig_run(const char *programs, const char **arguments, const char *output_path);
