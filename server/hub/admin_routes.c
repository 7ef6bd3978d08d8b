#include "server/hub/admin_routes.h"

#include "os/clock.h"
#include "server/host/admin/admin.h"
#include "server/host/admin/prometheus.h"
#include "server/hub/allocator.h"
#include "server/hub/public_routes.h"
#include "server/hub/relay.h"

static Census census_of(const Hub *hub) {
    return directory_census(&hub->matchmaker.directory, clock_now());
}

static HttpReply health(const AdminCall *call) {
    cJSON *json = cJSON_CreateObject();
    json_add_text(json, "status", "ok");
    json_add_number(json, "port", http_server_port(call->hub->web));
    return json_reply(json);
}

static HttpReply status(const AdminCall *call) {
    const Hub *hub = call->hub;
    Census census = census_of(hub);
    Microseconds uptime_seconds = (clock_now() - hub->started_at) / SECONDS(1);
    cJSON *json = cJSON_CreateObject();
    json_add_text(json, "name", hub->config->game.name);
    json_add_text(json, "version", RATSNAKE_VERSION);
    json_add_number(json, "uptime_seconds", (double)uptime_seconds);
    json_add_number(json, "members", census.members);
    json_add_number(json, "guests", census.guests);
    json_add_number(json, "players", census.people);
    json_add_number(json, "free_places", census.spare);
    admin_add_unsaved(call, json);
    return json_reply(json);
}

static const char *state_of(const Directory *directory, const ServerEntry *server) {
    if (server_is_listed(directory, server, clock_now())) {
        return server->is_member ? "member" : "guest";
    }
    if (server->told.draining) {
        return server->told.leaving ? "stopped" : "draining";
    }
    return !server->is_member ? "unreachable" : server->told.on_standby ? "standby" : "silent";
}

static HttpReply servers(const AdminCall *call) {
    const Directory *directory = &call->hub->matchmaker.directory;
    cJSON *list = cJSON_CreateArray();
    for (uint32_t i = 0; i < directory->count; i++) {
        const ServerEntry *server = &directory->servers[i];
        if (server->is_used) {
            cJSON *json = json_append_object(list);
            describe_listed_server(server, json);
            json_add_number(json, "promised", server->promised);
            json_add_text(json, "state", state_of(directory, server));
        }
    }
    return json_reply(list);
}

static HttpReply reload(const AdminCall *call) {
    Error error;
    return hub_reload(call->hub, &error) ? json_reply_true("reloaded")
                                         : json_refusal(HTTP_BAD_REQUEST, error.text);
}

static void write_hub_metrics(FILE *out, const AdminCall *call) {
    static const char PLAYS[] = "ratsnake_hub_plays_total";
    static const char *const OUTCOMES[VERDICT_COUNT] = {
        "seated",        "no_server",    "full",
        "party_full",    "party_moving", "party_out_of_reach",
        "address_limit", "wrong_code",   "too_many_codes"};
    const Hub *hub = call->hub;
    Census census = census_of(hub);
    metric_gauge(out, "ratsnake_hub_members", census.members, "Members that take players.");
    metric_gauge(out, "ratsnake_hub_standby", census.on_standby,
                 "Members that wait to be allocated.");
    metric_gauge(out, "ratsnake_hub_guests", census.guests, "Guests on the list.");
    metric_gauge(out, "ratsnake_hub_players", census.people,
                 "People on members that take players.");
    metric_gauge(out, "ratsnake_hub_free_places", census.spare,
                 "Places there with nobody in them.");
    metric_gauge(out, "ratsnake_hub_promises", census.promised,
                 "Of those, the ones that are held.");
    metric_counter(out, "ratsnake_hub_promises_lapsed_total", hub->matchmaker.promises.lapsed,
                   "Tickets that nobody used.");
    metric_describe(out, PLAYS, "counter", "Requests for a seat, by outcome.");
    for (size_t i = 0; i < VERDICT_COUNT; i++) {
        metric_labelled(out, PLAYS, "outcome", OUTCOMES[i], hub->verdicts[i]);
    }
    metric_gauge(out, "ratsnake_hub_relays", relays_count(hub->relays),
                 "WebSockets that it carries.");
    metric_counter(out, "ratsnake_hub_heartbeats_total", hub->heartbeats, "Heartbeats taken.");
    metric_counter(out, "ratsnake_hub_reports_total", hub->reports,
                   "Results and changes received.");
    metric_counter(out, "ratsnake_hub_wrong_tokens_total", hub->wrong_tokens,
                   "Calls from servers with a wrong token.");
    AllocatorCounters allocations = allocator_counters(hub->allocator);
    metric_counter(out, "ratsnake_hub_allocations_total", allocations.granted,
                   "Servers that Agones has allocated.");
    metric_counter(out, "ratsnake_hub_allocation_failures_total", allocations.failed,
                   "Allocations that were refused or failed.");
}

static HttpReply metrics(const AdminCall *call) {
    return metrics_reply(call, write_hub_metrics);
}

static const AdminRoute ROUTES[] = {
    {"GET", "/healthz", health, .open = true}, {"GET", "/metrics", metrics, .open = true},
    {"GET", "/v1/status", .handle = status},   {"GET", "/v1/servers", .handle = servers},
    {"POST", "/v1/reload", .handle = reload},  {0},
};

HttpReply hub_admin_handle(void *context, const HttpRequest *request) {
    Hub *hub = context;
    return admin_handle(ROUTES, hub->admin.token,
                        (AdminCall){.hub = hub,
                                    .config = hub->config,
                                    .store = hub->data.store,
                                    .identity = &hub->data.identity,
                                    .edition = census_of(hub).edition,
                                    .request = request});
}
