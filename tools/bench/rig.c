#include "tools/bench/rig.h"

#include <arpa/inet.h>
#include <errno.h>
#include <ftw.h>
#include <math.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/check.h"
#include "proto/io/http/http_client.h"

enum { START_TRIES = 200, START_PAUSE_MS = 50, ANSWER_MS = 5000, REPORT_MAX = 4096 };

static pid_t start_program(const char *programs, const char **arguments, const char *output_path) {
    char path[PATH_SIZE];
    snprintf(path, sizeof path, "%s/%s", programs, arguments[0]);
    arguments[0] = path;
    pid_t child = program_start(arguments, output_path);
    arguments[0] = NULL;
    return child;
}

int rig_run(const char *programs, const char **arguments, const char *output_path) {
    return program_wait(start_program(programs, arguments, output_path));
}

static NetAddress free_address(int type) {
    struct sockaddr_in address;
    close(open_loopback_socket(type, &address));
    return (NetAddress){address.sin_addr.s_addr, ntohs(address.sin_port)};
}

static void start_server(Rig *rig, const char *const *settings, bool has_page) {
    char port[32];
    char admin_port[32];
    char web_port[32];
    char log[PATH_SIZE];
    snprintf(port, sizeof port, "--port=%u", rig->game.port);
    snprintf(admin_port, sizeof admin_port, "--set=admin.port=%u", rig->admin.port);
    snprintf(web_port, sizeof web_port, "--set=web.port=%u", rig->web.port);
    snprintf(log, sizeof log, "%s/server.log", rig->folder);
    enum { FIXED_ARGUMENTS = 8 };
    const char *arguments[FIXED_ARGUMENTS + 2 * RIG_SETTINGS_MAX + 2] = {
        "ratsnake-server",
        "--bind=127.0.0.1",
        port,
        admin_port,
        "--data-dir",
        rig->folder,
        "--set=server.max_players=4000",
        "--set=server.max_per_address=0"};
    const char **next = &arguments[FIXED_ARGUMENTS];
    for (size_t i = 0; settings[i] != NULL; i++) {
        CHECK(i < RIG_SETTINGS_MAX);
        *next++ = "--set";
        *next++ = settings[i];
    }
    *next = has_page ? web_port : NULL;
    rig->server = start_program(rig->programs, arguments, log);
}

static bool prepare(Rig *rig, const char *programs, Error *error) {
    *rig = (Rig){programs,
                 "/tmp/ratsnake-bench-XXXXXX",
                 0,
                 free_address(SOCK_DGRAM),
                 free_address(SOCK_STREAM),
                 .link = "enet"};
    do {
        rig->web = free_address(SOCK_STREAM);
    } while (rig->web.port == rig->admin.port && rig->web.port != 0);
    return mkdtemp(rig->folder) != NULL ||
           error_set(error, "cannot make %s: %s", rig->folder, strerror(errno));
}

static bool await_start(Rig *rig, const char *name, const char *metric, Error *error) {
    for (int i = 0; i < START_TRIES && !program_has_ended(rig->server); i++) {
        if (!isnan(rig_metric(rig, metric))) {
            return true;
        }
        sleep_for(MILLISECONDS(START_PAUSE_MS));
    }
    rig_stop(rig);
    rig_remove(rig);
    return error_set(error, "%s/%s did not start", rig->programs, name);
}

static bool start(Rig *rig, const char *programs, const char *const *settings, bool has_page,
                  Error *error) {
    if (!prepare(rig, programs, error)) {
        return false;
    }
    start_server(rig, settings, has_page);
    return await_start(rig, "ratsnake-server", "ratsnake_players", error);
}

bool rig_start(Rig *rig, const char *programs, const char *const *settings, Error *error) {
    return start(rig, programs, settings, true, error);
}

bool rig_start_1_0(Rig *rig, const char *programs, const char *const *settings, Error *error) {
    return start(rig, programs, settings, false, error);
}

bool rig_start_hub(Rig *rig, const char *programs, const char *token, Error *error) {
    if (!prepare(rig, programs, error)) {
        return false;
    }
    char flags[3][64], log[PATH_SIZE];
    snprintf(flags[0], sizeof flags[0], "--port=%u", rig->web.port);
    snprintf(flags[1], sizeof flags[1], "--set=admin.port=%u", rig->admin.port);
    snprintf(flags[2], sizeof flags[2], "--set=hub.token=%s", token);
    snprintf(log, sizeof log, "%s/hub.log", rig->folder);
    const char *arguments[] = {"ratsnake-hub", "--bind=127.0.0.1", flags[0],    flags[1],
                               flags[2],       "--data-dir",       rig->folder, NULL};
    rig->server = start_program(programs, arguments, log);
    return await_start(rig, "ratsnake-hub", "ratsnake_hub_members", error);
}

int rig_stop(Rig *rig) {
    kill(rig->server, SIGTERM);
    return program_wait(rig->server);
}

static int remove_entry(const char *path, const struct stat *info, int type, struct FTW *walk) {
    (void)info;
    (void)type;
    (void)walk;
    return remove(path);
}

void rig_remove(const Rig *rig) {
    nftw(rig->folder, remove_entry, 8, FTW_DEPTH | FTW_PHYS);
}

double rig_metric(const Rig *rig, const char *name) {
    unsigned status = 0;
    Error ignored;
    HttpCall call = {
        .server = rig->admin, .method = "GET", .path = "/metrics", .timeout_ms = ANSWER_MS};
    char *metrics = http_call(&call, &status, &ignored);
    char line_start[128];
    snprintf(line_start, sizeof line_start, "\n%s ", name);
    const char *line = metrics != NULL ? strstr(metrics, line_start) : NULL;
    double value = line != NULL ? strtod(line + strlen(line_start), NULL) : NAN;
    free(metrics);
    return value;
}

RigSwarm rig_start_swarm(const Rig *rig, uint32_t clients, uint32_t seconds, uint32_t seed) {
    RigSwarm swarm;
    char address[ADDRESS_TEXT_SIZE];
    char flags[3][32];
    snprintf(flags[0], sizeof flags[0], "--clients=%u", clients);
    snprintf(flags[1], sizeof flags[1], "--seconds=%u", seconds);
    snprintf(flags[2], sizeof flags[2], "--seed=%u", seed);
    snprintf(swarm.report_path, sizeof swarm.report_path, "%s/swarm-%u.json", rig->folder, seed);
    bool is_enet = strcmp(rig->link, "enet") == 0; /* which is all that a swarm of 1.0 knows */
    const char *arguments[] = {"ratsnake-swarm",
                               net_address_format(is_enet ? rig->game : rig->web, address),
                               flags[0],
                               flags[1],
                               flags[2],
                               "--json",
                               is_enet ? NULL : "--link",
                               rig->link,
                               NULL};
    swarm.process = start_program(rig->programs, arguments, swarm.report_path);
    return swarm;
}

cJSON *rig_finish_swarm(const RigSwarm *swarm) {
    program_wait(swarm->process);
    size_t size = 0;
    Error ignored;
    char *text = file_read(swarm->report_path, REPORT_MAX, &size, &ignored);
    cJSON *report = text != NULL ? cJSON_ParseWithLength(text, size) : NULL;
    free(text);
    return report;
}
