/* A running server: the core, and everything that connects it to the world, on one libuv loop. */
#pragma once

#include <uv.h>

#include "proto/io/replay_folder.h"
#include "server/host/fleet/agones.h"
#include "server/host/http/http_server.h"
#include "server/host/pace.h"
#include "server/host/store/data_dir.h"
#include "server/link/listener.h"

enum { HOST_SIGNAL_COUNT = 3 };

typedef struct Host {
    const ConfigSources *sources;
    HostConfig *config;
    DataDir data;
    Server *server;
    Listener *listener;
    ReplayFolder *replays;  /* NULL until recording is first switched on */
    HttpServer *admin;      /* NULL if it is switched off */
    Agones *agones;         /* NULL outside a fleet */
    char token[TOKEN_SIZE]; /* if empty, no token is accepted */
    char invite[INVITE_TEXT_SIZE];
    Microseconds started_at;

    uv_loop_t loop;
    uv_signal_t signals[HOST_SIGNAL_COUNT];
    uv_timer_t timer; /* runs while anyone is connected */
    uv_poll_t poll;   /* and this while nobody is */
    Pace pace;
    bool awake;
    Microseconds stop_at; /* 0 until it is told to stop */
} Host;

/* Takes over `config`, serves until it is stopped or drained, and returns the exit status. */
int host_run(HostConfig *config, const ConfigSources *sources);

/* Reads the sources again. On an error the old settings stay in force. */
bool host_reload(Host *host, Error *error);

void host_drain(Host *host);

/* Tells the players, and ends the loop once they have heard or have had a moment to. */
void host_stop(Host *host, const char *cause);

/* In loop.c: sleeps until a datagram comes, and ticks for as long as the server has work. */
void host_start_loop(Host *host);
void host_wake(Host *host);

/* In hooks.c: what the core and the listener call. */
ServerHooks host_server_hooks(Host *host);
ListenerHooks host_listener_hooks(Host *host);
