/* How a server and a hub start, reload and end, as processes. */
#pragma once

#include <uv.h>

#include "server/host/http/http_server.h"
#include "server/host/settings/config.h"

/* SIGTERM, SIGINT and SIGHUP. Set the first two fields: each handle's data is `context`. */
typedef struct ServiceSignals {
    uv_signal_cb handler;
    void *context;
    uv_signal_t handles[3];
} ServiceSignals;

/* Opens the loop, catches the signals, and starts the log. */
bool service_begin(uv_loop_t *loop, ServiceSignals *signals, const HostConfig *config,
                   Error *error);

/* A port that the operator has chosen has to work. A default one may be another program's, and then
   a free one is taken, with a warning. */
HttpServer *service_open_port(uv_loop_t *loop, HttpServerDef def, bool is_chosen, Error *error);

/* A line that scripts wait for, which is logged at every level. */
void service_announce(const char *words, const char *value);

/* Replaces `*config`. On an error, which it logs, the old settings stay. */
bool service_reload(HostConfig **config, const ConfigSources *sources, Error *error);

/* Closes every handle, and then the loop. Their memory may be freed after it. */
void service_close_loop(uv_loop_t *loop);

/* Stops the log, and gives the exit status. `failure` is NULL if the service had started. */
int service_end(Program program, const Error *failure, bool all_is_saved);
