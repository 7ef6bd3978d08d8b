#include "server/host/run.h"

#include <arpa/inet.h>
#include <signal.h>
#include <sodium.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>

#include "base/check.h"
#include "base/memory.h"
#include "config/flags.h"
#include "os/clock.h"
#include "server/host/admin/admin.h"
#include "server/host/fleet/agones.h"
#include "server/host/hooks.h"
#include "server/host/log.h"
#include "server/host/loop.h"
#include "server/host/web/site.h"
#include "server/link/enet/enet_link.h"

enum { ADMIN_CONNECTIONS_MAX = 128, OPEN_FILES_MIN = 48 };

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

/* Done first, since PID 1 loses any signal that it does not yet handle. */
static void watch_signals(Host *host) {
    static const int numbers[HOST_SIGNAL_COUNT] = {SIGTERM, SIGINT, SIGHUP};
    for (size_t i = 0; i < HOST_SIGNAL_COUNT; i++) {
        CHECK(uv_signal_init(&host->loop, &host->signals[i]) == 0);
        host->signals[i].data = host;
        CHECK(uv_signal_start(&host->signals[i], on_signal, numbers[i]) == 0);
    }
}

static NetAddress admin_address(const Host *host) {
    return (NetAddress){config_admin_address(host->config).ip, http_server_port(host->admin)};
}

static AdminNote admin_note(const Host *host) {
    return (AdminNote){admin_address(host), udp_port_address(host->port).port};
}

/* A second server on a machine finds the default port taken, which must not keep it from play. */
static bool open_admin(Host *host, Error *error) {
    NetAddress address = config_admin_address(host->config);
    HttpServerDef def = {"the admin routes", peer_address_from_ipv4(address.ip),
                         address.port,       ADMIN_CONNECTIONS_MAX,
                         admin_handle,       host};
    host->admin = http_server_create(&host->loop, &def, error);
    if (host->admin == NULL && !host->config->admin_port_chosen) {
        LOG(LOG_WARNING, "taking a free admin port instead", {"error", .text = error->text});
        def.port = 0;
        host->admin = http_server_create(&host->loop, &def, error);
    }
    if (host->admin == NULL) {
        return false;
    }
    host_load_token(host);
    if (host->data.usable) {
        admin_note_write(host->config, admin_note(host));
    }
    return true;
}

static void make_invite(Host *host) {
    const char *public_address = host->config->public_address;
    NetAddress bound = udp_port_address(host->port);
    Invite invite;
    Error error;
    if (!invite_parse(public_address, &invite, &error)) {
        net_ip_format(bound.ip == htonl(INADDR_ANY) ? net_local_address() : bound.ip, invite.host);
    }
    if (strchr(public_address, ':') == NULL) {
        invite.port = bound.port;
    }
    key_fingerprint(&host->data.identity.public_key, invite.fingerprint);
    invite_format(&invite, host->invite);
}

static void announce(const char *words, const char *value) {
    char line[2 * INVITE_TEXT_SIZE];
    snprintf(line, sizeof line, "%s%s", words, value);
    log_write(LOG_ALWAYS, line, NULL, 0);
}

static void announce_ready(const Host *host) {
    char address[ADDRESS_TEXT_SIZE];
    announce("listening on ", net_address_format(udp_port_address(host->port), address));
    announce("invite ", host->invite);
    if (host->admin != NULL) {
        announce("admin at http://", net_address_format(admin_address(host), address));
    }
    char url[URL_SIZE];
    if (host->site != NULL) {
        char line[2 * URL_SIZE];
        snprintf(line, sizeof line,
                 site_link(host->site, url) ? "play at %s" : "no page is built in for %s", url);
        log_write(LOG_INFO, line, NULL, 0);
    }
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
        (config->admin_enabled && !open_admin(host, error))) {
        return false;
    }
    host_open_replays(host);
    ServerDef def = {.settings = &config->game,
                     .hooks = host_server_hooks(host),
                     .identity = host->data.identity};
    randombytes_buf(&def.seed, sizeof def.seed);
    host->server = server_create(&def);
    host->started_at = clock_now();
    make_invite(host);
    host_start_loop(host);
    if (config->web_enabled && (host->site = site_create(host, enet, error)) == NULL) {
        return false;
    }
    return agones_start(host, &host->agones, error);
}

static void close_handle(uv_handle_t *handle, void *unused) {
    (void)unused;
    if (!uv_is_closing(handle)) {
        uv_close(handle, NULL);
    }
}

/* Files are finished while signals are still caught, so that a second one cannot cut them short.
   False if changes to the database were lost. */
static bool close_everything(Host *host) {
    if (host->admin != NULL) {
        admin_note_remove(host->config, admin_note(host));
    }
    if (host->server != NULL) {
        server_destroy(host->server);
    }
    if (host->replays != NULL) {
        replay_folder_destroy(host->replays);
    }
    bool saved = data_dir_close(&host->data);

    uv_walk(&host->loop, close_handle, NULL);
    uv_run(&host->loop, UV_RUN_DEFAULT);
    uv_loop_close(&host->loop);
    agones_finish(host->agones);
    http_server_destroy(host->admin);
    site_destroy(host->site);
    peer_table_destroy(host->peers);
    udp_port_destroy(host->port);
    free(host->config);
    return saved;
}

/* Every WebSocket player takes a descriptor, and the usual soft limit is only 1,024. Checking first
   gives one clear error, in place of whichever call happens to run out. */
static bool claim_open_files(Error *error) {
    struct rlimit limit;
    CHECK(getrlimit(RLIMIT_NOFILE, &limit) == 0);
    limit.rlim_cur = limit.rlim_max;
    setrlimit(RLIMIT_NOFILE, &limit);
    return limit.rlim_max >= OPEN_FILES_MIN ||
           error_set(error,
                     "the limit on open files is %u, and the server needs at least %d: raise it "
                     "with ulimit -n",
                     (unsigned)limit.rlim_max, OPEN_FILES_MIN);
}

static bool open_loop(uv_loop_t *loop, Error *error) {
    int failure = uv_loop_init(loop);
    return failure == 0 ||
           error_set(error, "cannot start the event loop: %s", uv_strerror(failure));
}

int host_run(HostConfig *config, const ConfigSources *sources) {
    Host *host = memory_new(1, sizeof *host);
    host->config = config;
    host->sources = sources;
    Error error;
    if (!claim_open_files(&error) || !open_loop(&host->loop, &error)) {
        free(config);
        free(host);
        return flags_report("ratsnake-server", &error, EXIT_FAILED);
    }
    watch_signals(host);
    log_start();
    log_configure(config->log_format, config->log_level);
    config_log(config);

    bool opened = open_everything(host, &error);
    if (opened) {
        announce_ready(host);
        uv_run(&host->loop, UV_RUN_DEFAULT);
    }
    bool saved = close_everything(host);
    if (opened && !saved) {
        error_set(&error, "some changes could not be written to the database, and are lost");
    }
    free(host);
    log_stop();
    return opened && saved ? EXIT_OK : flags_report("ratsnake-server", &error, EXIT_FAILED);
}
