#include "server/hub/run.h"

#include <signal.h>
#include <stdlib.h>
#include <string.h>

#include "base/check.h"
#include "base/memory.h"
#include "base/text.h"
#include "config/flags.h"
#include "os/clock.h"
#include "server/host/log.h"
#include "server/host/web/page.h"
#include "server/hub/admin_routes.h"
#include "server/hub/allocator.h"
#include "server/hub/guests.h"
#include "server/hub/public_routes.h"
#include "server/hub/relay.h"

enum { TIMER_MS = 200 };

/* By then every member has called again. */
#define SETTLING_TIME SECONDS(HEARTBEAT_SECONDS + 2)

static void on_signal(uv_signal_t *handle, int number) {
    Hub *hub = handle->data;
    if (number == SIGHUP) {
        hub_reload(hub, &(Error){0});
    } else {
        LOG(LOG_INFO, "stopping", {"cause", .text = number == SIGINT ? "SIGINT" : "SIGTERM"});
        uv_stop(&hub->loop);
    }
}

static void on_timer(uv_timer_t *timer) {
    Hub *hub = timer->data;
    Microseconds now = clock_now();
    hub_tidy(hub, now);
    relays_expire(hub->relays, now);
    if (now >= hub->matchmaker.settled_at) {
        allocator_update(hub->allocator, &hub->matchmaker.directory, now);
    }
}

static void guess_url(Hub *hub) {
    char host[ADDRESS_TEXT_SIZE], endpoint[ENDPOINT_TEXT_SIZE];
    if (peer_address_format(config_web_address(hub->config), host)[0] == '\0') {
        net_ip_format(net_local_address(), host);
    }
    snprintf(hub->url, sizeof hub->url, "http://%s/",
             endpoint_format(host, http_server_port(hub->web), endpoint));
}

static bool open_everything(Hub *hub, Error *error) {
    const HostConfig *config = hub->config;
    hub->web = public_routes_open(hub, error);
    if (hub->web == NULL || !data_dir_open(&hub->data, config, error) ||
        !hub_follow_settings(hub, error) || !allocator_start(config, &hub->allocator, error) ||
        !admin_port_open(&hub->admin,
                         &(AdminPortDef){&hub->loop, config, &hub->data, http_server_port(hub->web),
                                         hub_admin_handle, hub},
                         error)) {
        return false;
    }
    hub->ledger = ledger_create(hub->data.store);
    hub->guests = guests_create(&hub->loop, &hub->matchmaker.directory, config_web_address(config));
    hub->relays = relays_create(&hub->loop);
    hub->started_at = clock_now();
    hub->matchmaker.settled_at = hub->data.is_new ? 0 : hub->started_at + SETTLING_TIME;
    guess_url(hub);
    CHECK(uv_timer_init(&hub->loop, &hub->timer) == 0);
    hub->timer.data = hub;
    uv_timer_start(&hub->timer, on_timer, 0, TIMER_MS);
    return true;
}

static void announce_ready(const Hub *hub) {
    const HostConfig *config = hub->config;
    char endpoint[ENDPOINT_TEXT_SIZE], line[2 * URL_SIZE];
    service_announce("listening on ",
                     endpoint_format(config->web_bind, http_server_port(hub->web), endpoint));
    admin_port_announce(&hub->admin);
    snprintf(line, sizeof line,
             config->web_enabled && page_is_built_in()
                 ? "play at %s"
                 : "no page is served, so only the native game can use %s",
             config->public_url[0] != '\0' ? config->public_url : hub->url);
    log_write(LOG_INFO, line, NULL, 0);
    LOG(LOG_INFO, "ready", {"version", .text = RATSNAKE_VERSION},
        {"name", .text = config->game.name}, {"data_dir", .text = config->data_dir});
}

/* The store goes first, since its thread may still have replies to give. */
static bool close_everything(Hub *hub) {
    admin_port_withdraw(&hub->admin, hub->config);
    ledger_destroy(hub->ledger);
    bool saved = data_dir_close(&hub->data);
    service_close_loop(&hub->loop);
    http_server_destroy(hub->admin.http);
    http_server_destroy(hub->web);
    allocator_destroy(hub->allocator);
    relays_destroy(hub->relays);
    guests_destroy(hub->guests);
    matchmaker_free(&hub->matchmaker);
    http_shared_release(hub->list.json);
    http_shared_release(hub->leaders.json);
    free(hub->config);
    return saved;
}

int hub_run(HostConfig *config, const ConfigSources *sources) {
    Hub *hub = memory_new(1, sizeof *hub);
    hub->config = config;
    hub->sources = sources;
    hub->signals = (ServiceSignals){on_signal, .context = hub};
    Error error;
    if (!service_begin(&hub->loop, &hub->signals, config, &error)) {
        free(config);
        free(hub);
        return flags_report(program_name(PROGRAM_HUB), &error, EXIT_FAILED);
    }
    matchmaker_init(&hub->matchmaker);
    bool opened = open_everything(hub, &error);
    if (opened) {
        announce_ready(hub);
        uv_run(&hub->loop, UV_RUN_DEFAULT);
    }
    bool saved = close_everything(hub);
    free(hub);
    return service_end(PROGRAM_HUB, opened ? NULL : &error, saved);
}
