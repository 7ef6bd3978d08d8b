/* A running server: the core, and everything that connects it to the world, on one libuv loop. */
#pragma once

#include <uv.h>

#include "base/check.h"
#include "os/clock.h"
#include "proto/io/replay_folder.h"
#include "server/host/admin/admin_port.h"
#include "server/host/member/ticket.h"
#include "server/host/pace.h"
#include "server/host/service.h"
#include "server/host/store/data_dir.h"
#include "server/link/peer_table.h"
#include "server/link/udp_port.h"

typedef struct Host {
    const ConfigSources *sources;
    HostConfig *config;
    DataDir data;
    Server *server;
    PeerTable *peers;
    UdpPort *port;
    ReplayFolder *replays; /* NULL until recording is first switched on */
    AdminPort admin;
    struct Site *site;             /* NULL if it is switched off */
    struct Agones *agones;         /* NULL outside a fleet */
    struct Membership *membership; /* NULL without a hub */
    bool knows_own_address;        /* if not, the invite's is a guess */
    char invite[INVITE_TEXT_SIZE];
    char public_address[INVITE_TEXT_SIZE]; /* the operator's, or else a fleet's; may be empty */
    char node_ip[ADDRESS_TEXT_SIZE];       /* a fleet's, whose names may lead elsewhere inside it */
    Microseconds started_at;
    RunId run;

    uv_loop_t loop;
    ServiceSignals signals;
    uv_timer_t timer; /* runs while anyone is connected */
    uv_poll_t poll;   /* and this while nobody is */
    uv_timer_t hourly;
    bool has_had_sigterm;
    Pace pace;
    bool awake;
    Microseconds stop_at; /* 0 until it is told to stop */
} Host;

static inline Invite host_invite(const Host *host) {
    Invite invite;
    CHECK(invite_parse(host->invite, &invite, &(Error){0}));
    return invite;
}

/* What checks the hub's tickets. */
static inline TicketKey host_ticket_key(const Host *host) {
    return (TicketKey){host->config->hub_token, host->run};
}

/* Since the start. The hub's tickets expire by this clock. */
static inline uint32_t host_seconds(const Host *host) {
    return (uint32_t)((clock_now() - host->started_at) / SECONDS(1));
}

/* Reads the sources again. On an error the old settings stay in force. */
bool host_reload(Host *host, Error *error);

/* These follow the settings, at the start and at each reload. */
LinkLimits host_link_limits(const HostConfig *config);
void host_open_replays(Host *host);
void host_forget_old_visits(Host *host);
