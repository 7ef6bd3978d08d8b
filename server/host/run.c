#include "server/host/run.h"

#include <arpa/inet.h>
#include <signal.h>
#include <sodium.h>
#include <stdlib.h>
#include <string.h>

#include "base/check.h"
#include "base/memory.h"
#include "base/text.h"
#include "config/flags.h"
#include "os/clock.h"
#include "server/host/admin/server_routes.h"
#include "server/host/fleet/agones.h"
#include "server/host/hooks.h"
#include "server/host/log.h"
#include "server/host/loop.h"
#include "server/host/member/membership.h"
#include "server/host/web/site.h"
#include "server/link/enet/enet_link.h"

static void on_signal(uv_signal_t *handle, int number) {
    Host *host = handle->data;
    Error error;
    if (number == SIGHUP) {
        host_reload(host, &error);
    } else if (number == SIGTERM && host->config->on_sigterm == SIGTERM_DRAINS &&
               !host->has_had_sigterm) {
        host->has_had_sigterm = true;
        host_drain(host);
    } else {
        host_stop(host, number == SIGINT ? "SIGINT" : "SIGTERM");
    }
}

static void make_invite(Host *host, const char *public_address) {
    text_copy(host->public_address, sizeof host->public_address, public_address);
    NetAddress bound = udp_port_address(host->port);
    Invite invite;
    Error error;
    host->knows_own_address = public_address[0] != '\0' || bound.ip != htonl(INADDR_ANY);
    if (!invite_parse(public_address, &invite, &error)) {
        net_ip_format(bound.ip == htonl(INADDR_ANY) ? net_local_address() : bound.ip, invite.host);
    }
    if (strchr(public_address, ':') == NULL) {
        invite.port = bound.port;
    }
    key_fingerprint(&host->data.identity.public_key, invite.fingerprint);
    invite_format(&invite, host->invite);
}

static void announce_invite(const Host *host) {
    service_announce("invite ", host->invite);
    char url[URL_SIZE];
    if (host->site != NULL) {
        char line[2 * URL_SIZE];
        snprintf(line, sizeof line,
                 site_link(host->site, url) ? "play at %s"
                                            : "no page is built in for %s (./run web adds it)",
                 url);
        log_write(LOG_INFO, line, NULL, 0);
    }
}

/* A pod's own address is of no use to players, and the hub knows a member by its address. */
static bool awaits_fleet_address(const Host *host) {
    return host->agones != NULL && host->public_address[0] == '\0';
}

static void join_hub(Host *host) {
    if (host->config->hub_url[0] != '\0' && !awaits_fleet_address(host)) {
        host->membership = membership_start(host);
    }
}

static void take_fleet_address(Host *host, const FleetAddress *address) {
    if (!awaits_fleet_address(host)) {
        return;
    }
    if (address == NULL) {
        log_write(LOG_WARNING, "Agones has named no address yet, so this pod gives out its own",
                  NULL, 0);
    } else {
        text_copy(host->node_ip, sizeof host->node_ip, address->ip);
        make_invite(host, address->endpoint);
    }
    announce_invite(host);
    join_hub(host);
}

static void announce_ready(const Host *host) {
    char address[ADDRESS_TEXT_SIZE];
    service_announce("listening on ", net_address_format(udp_port_address(host->port), address));
    if (!awaits_fleet_address(host)) {
        announce_invite(host);
    }
    admin_port_announce(&host->admin);
    LOG(LOG_INFO, "ready", {"version", .text = RATSNAKE_VERSION},
        {"name", .text = host->config->game.name},
        {"data_dir", .text = host->data.usable ? host->config->data_dir : ""});
}

/* The system picks a number that is free for UDP alone, so it may take a few tries to get one that
   the page can have too. */
static UdpPort *open_game_port(const HostConfig *config, Error *error) {
    enum { TRIES = 32 };
    UdpPort *port = udp_port_create(config_game_address(config), error);
    for (int i = 0; i < TRIES && port != NULL && config->port == 0 &&
                    !site_suits_game_port(config, udp_port_address(port).port);
         i++) {
        udp_port_destroy(port);
        port = udp_port_create(config_game_address(config), error);
    }
    return port;
}

static bool open_everything(Host *host, Error *error) {
    const HostConfig *config = host->config;
    host->peers = peer_table_create(host_link_limits(config), host_peer_hooks(host));
    host->port = open_game_port(config, error);
    EnetLink *enet = host->port != NULL
                         ? enet_link_create(host->peers, host->port, host_query_hook(host), error)
                         : NULL;
    if (enet == NULL || !data_dir_open(&host->data, config, error) ||
        !admin_port_open(&host->admin,
                         &(AdminPortDef){&host->loop, config, &host->data,
                                         udp_port_address(host->port).port, server_routes_handle,
                                         host},
                         error)) {
        return false;
    }
    host_open_replays(host);
    ServerDef def = {.settings = &config->game,
                     .hooks = host_server_hooks(host),
                     .identity = host->data.identity};
    randombytes_buf(&def.seed, sizeof def.seed);
    randombytes_buf(&host->run, sizeof host->run);
    host->server = server_create(&def);
    host->started_at = clock_now();
    make_invite(host, config->public_address);
    host_start_loop(host);
    if (config->web_enabled && (host->site = site_create(host, enet, error)) == NULL) {
        return false;
    }
    if (!agones_start(host, take_fleet_address, &host->agones, error)) {
        return false;
    }
    join_hub(host);
    return true;
}

/* Files are finished while signals are still caught, so that a second one cannot cut them short.
   False if changes to the database were lost. */
static bool close_everything(Host *host) {
    admin_port_withdraw(&host->admin, host->config);
    membership_end(host->membership);
    if (host->server != NULL) {
        server_destroy(host->server);
    }
    if (host->replays != NULL) {
        replay_folder_destroy(host->replays);
    }
    bool saved = data_dir_close(&host->data);

    service_close_loop(&host->loop);
    membership_destroy(host->membership);
    agones_finish(host->agones);
    http_server_destroy(host->admin.http);
    site_destroy(host->site);
    peer_table_destroy(host->peers);
    udp_port_destroy(host->port);
    free(host->config);
    return saved;
}

int host_run(HostConfig *config, const ConfigSources *sources) {
    Host *host = memory_new(1, sizeof *host);
    host->config = config;
    host->sources = sources;
    Error error;
    host->signals = (ServiceSignals){on_signal, .context = host};
    if (!service_begin(&host->loop, &host->signals, config, &error)) {
        free(config);
        free(host);
        return flags_report(program_name(PROGRAM_SERVER), &error, EXIT_FAILED);
    }
    bool opened = open_everything(host, &error);
    if (opened) {
        announce_ready(host);
        uv_run(&host->loop, UV_RUN_DEFAULT);
    }
    bool saved = close_everything(host);
    free(host);
    return service_end(PROGRAM_SERVER, opened ? NULL : &error, saved);
}
