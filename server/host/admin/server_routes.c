#include "server/host/admin/server_routes.h"

#include "server/host/admin/admin.h"

static const AdminRoute ROUTES[] = {
    {"GET", "/healthz", admin_health, .open = true},
    {"GET", "/metrics", admin_metrics, .open = true},
    {"GET", "/v1/status", .handle = admin_status},
    {"GET", "/v1/rooms", .handle = admin_rooms},
    {"GET", "/v1/players", .handle = admin_players},
    {"POST", "/v1/kick", admin_kick,
     .keys = {"id", "name", "identity", "address", "room", "reason"}},
    {"POST", "/v1/start", admin_start, .keys = {"room"}},
    {"POST", "/v1/restart", admin_restart, .keys = {"room"}},
    {"POST", "/v1/say", admin_say, .keys = {"text", "room"}},
    {"POST", "/v1/reload", .handle = admin_reload},
    {"POST", "/v1/drain", .handle = admin_drain},
    {0},
};

HttpReply server_routes_handle(void *context, const HttpRequest *request) {
    Host *host = context;
    return admin_handle(ROUTES, host->admin.token,
                        (AdminCall){.host = host,
                                    .server = host->server,
                                    .config = host->config,
                                    .store = host->data.store,
                                    .identity = &host->data.identity,
                                    .edition = (uint32_t)host->config->game.rules.edition,
                                    .request = request});
}
