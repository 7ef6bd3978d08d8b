/* A running server: the core, and everything that connects it to the world, on one libuv loop. */
#pragma once

#include <uv.h>

#include "proto/io/replay_folder.h"
#include "server/host/http/http_server.h"
#include "server/host/pace.h"
#include "server/host/store/data_dir.h"
#include "server/link/peer_table.h"
#include "server/link/udp_port.h"

enum { HOST_SIGNAL_COUNT = 3 };

typedef struct Host {
    const ConfigSources *sources;
    HostConfig *config;
    DataDir data;
    Server *server;
    PeerTable *peers;
    UdpPort *port;
    ReplayFolder *replays;  /* NULL until recording is first switched on */
    HttpServer *admin;      /* NULL if it is switched off */
    struct Site *site;      /* likewise */
    struct Agones *agones;  /* NULL outside a fleet */
    char token[TOKEN_SIZE]; /* if empty, no token is accepted */
    char invite[INVITE_TEXT_SIZE];
    Microseconds started_at;

    uv_loop_t loop;
    uv_signal_t signals[HOST_SIGNAL_COUNT];
    uv_timer_t timer; /* runs while anyone is connected */
    uv_poll_t poll;   /* and this while nobody is */
    uv_timer_t hourly;
    bool has_had_sigterm;
    Pace pace;
    bool awake;
    Microseconds stop_at; /* 0 until it is told to stop */
} Host;

/* Reads the sources again. On an error the old settings stay in force. */
bool host_reload(Host *host, Error *error);

/* These follow the settings, at the start and at each reload. */
LinkLimits host_link_limits(const HostConfig *config);
void host_open_replays(Host *host);
void host_load_token(Host *host);
void host_forget_old_visits(Host *host);
