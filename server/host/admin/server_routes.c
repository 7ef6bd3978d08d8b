/* The routes that only a server has: those that say how the game stands, and those that steer it.
   Each of the latter leaves a line in the log. */
#include "server/host/admin/server_routes.h"

#include <string.h>

#include "config/value.h"
#include "server/host/admin/admin.h"
#include "server/host/admin/metrics.h"
#include "server/host/log.h"
#include "server/host/loop.h"

/* This runs on the loop that ticks, so an answer shows that the server is not stuck. */
static HttpReply admin_health(const AdminCall *call) {
    const Host *host = call->host;
    if (host->stop_at != 0) {
        return json_refusal(HTTP_UNAVAILABLE, "the server is stopping");
    }
    cJSON *json = cJSON_CreateObject();
    json_add_text(json, "status", server_is_draining(host->server) ? "draining" : "ok");
    json_add_number(json, "port", udp_port_address(host->port).port);
    return json_reply(json);
}

static HttpReply admin_status(const AdminCall *call) {
    const Host *host = call->host;
    ServerCounters counters = server_counters(host->server);
    cJSON *json = cJSON_CreateObject();
    json_add_text(json, "name", host->config->game.name);
    json_add_text(json, "version", RATSNAKE_VERSION);
    json_add_text(json, "invite", host->invite);
    json_add_number(json, "uptime_seconds", host_seconds(host));
    json_add_number(json, "players", counters.players);
    json_add_number(json, "spectators", counters.spectators);
    json_add_number(json, "max_players", host->config->game.max_players);
    json_add_number(json, "bots", counters.bots);
    json_add_number(json, "rooms", counters.rooms);
    json_add_number(json, "load_percent", host->pace.load_percent);
    json_add_bool(json, "draining", server_is_draining(host->server));
    admin_add_unsaved(call, json);
    return json_reply(json);
}

static void add_room(void *list, const RoomStatus *room) {
    cJSON *json = json_append_object(list);
    json_add_text(json, "name", room->name);
    json_add_text(json, "mode", mode_name((Mode)room->rules->mode));
    json_add_text(json, "difficulty", difficulty_name((Difficulty)room->rules->difficulty));
    json_add_number(json, "seats", rules_seats(room->rules));
    json_add_number(json, "players", room->players);
    json_add_number(json, "spectators", room->spectators);
    json_add_number(json, "bots", room->bots);
    json_add_bool(json, "quick_play", room->quick_play);
    json_add_bool(json, "has_password", room->has_password);
    json_add_number(json, "round", room->round_number);
    json_add_bool(json, "round_over", room->round.phase == ROUND_OVER);
    uint32_t elapsed_seconds = room->round.elapsed_ticks / TICKS_PER_SECOND;
    json_add_number(json, "elapsed_seconds", elapsed_seconds);
    json_add_number(json, "wave", room->round.wave);
    json_add_bool(json, "waiting", room->waiting);
    json_add_text(json, "party", room->party);
}

static HttpReply admin_rooms(const AdminCall *call) {
    cJSON *list = cJSON_CreateArray();
    server_each_room(call->host->server, add_room, list);
    return json_reply(list);
}

typedef struct PlayerList {
    const Host *host;
    bool with_bots;
    cJSON *json;
} PlayerList;

static void add_fixed(cJSON *json, const char *key, Fixed value) {
    char text[FIXED_TEXT_MAX];
    cJSON_AddItemToObjectCS(json, key, cJSON_CreateRaw(fixed_format(value, text)));
}

static void add_player(void *context, const PlayerStatus *player) {
    const PlayerList *list = context;
    bool is_bot = player->info.is_bot;
    if (is_bot && !list->with_bots) {
        return;
    }
    char text[ADDRESS_TEXT_SIZE];
    cJSON *json = json_append_object(list->json);
    json_add_number(json, "id", player->info.id);
    json_add_text(json, "name", player->info.name);
    json_add_text(json, "room", player->room);
    json_add_bool(json, "bot", is_bot || player->info.is_guest_bot);
    json_add_bool(json, "connected", player->connected);
    json_add_bool(json, "spectating", player->spectating);
    json_add_text(json, "address", peer_address_format(player->address, text));
    json_add_text(json, "identity", is_bot ? "" : key_fingerprint(&player->identity, text));
    json_add_text(json, "link",
                  player->connected ? peer_table_link_name(list->host->peers, player->peer) : "");
    json_add_number(json, "ping_ms",
                    player->connected ? peer_table_ping_ms(list->host->peers, player->peer) : 0);
    json_add_number(json, "seconds_here", player->seconds_here);
    json_add_number(json, "score", player->score);
    json_add_number(json, "length", player->length);
    json_add_bool(json, "alive", player->alive);
    add_fixed(json, "x", player->head.position.x);
    add_fixed(json, "y", player->head.position.y);
    add_fixed(json, "angle", angle_to_degrees(player->head.angle));
    json_add_text(json, "party", player->party);
}

static HttpReply admin_players(const AdminCall *call) {
    const char *bots = http_parameter(call->request, "bots");
    PlayerList list = {.host = call->host};
    Error error;
    if (bots != NULL && !value_parse_bool(bots, &list.with_bots, &error)) {
        error_prefix(&error, "bots: ");
        return json_refusal(HTTP_BAD_REQUEST, error.text);
    }
    list.json = cJSON_CreateArray();
    server_each_player(call->host->server, add_player, &list);
    return json_reply(list.json);
}

static HttpReply order_room(const AdminCall *call, StartOutcome (*order)(Server *, const char *),
                            const char *done, const char *not_now) {
    const char *room = json_get_text(call->body, "room");
    if (room == NULL) {
        return json_refusal(HTTP_BAD_REQUEST, "say which room is meant");
    }
    switch (order(call->server, room)) {
    case START_NO_SUCH_ROOM:
        return json_refusal(HTTP_NOT_FOUND, "there is no such room");
    case START_ROOM_EMPTY:
        return json_refusal(HTTP_CONFLICT, "nobody is in that room");
    case START_NOT_NOW:
        return json_refusal(HTTP_CONFLICT,
                            server_is_draining(call->server) ? "the server is draining" : not_now);
    case START_DONE:
        break;
    }
    LOG(LOG_INFO, done, {"room", .text = room});
    return json_reply_true(done);
}

static HttpReply admin_start(const AdminCall *call) {
    return order_room(call, server_start_room, "started",
                      "that room is not waiting; restart plays its round again");
}

static HttpReply admin_restart(const AdminCall *call) {
    return order_room(call, server_restart_room, "restarted",
                      "that room has no round under way; start begins one");
}

static HttpReply admin_say(const AdminCall *call) {
    const char *room = json_get_text(call->body, "room");
    char line[HTTP_BODY_MAX];
    admin_get_line(call, "text", line, sizeof line);
    if (line[0] == '\0' || strlen(line) >= CHAT_SIZE) {
        Error error;
        error_set(&error, "text must have 1 to %d bytes", CHAT_SIZE - 1);
        return json_refusal(HTTP_BAD_REQUEST, error.text);
    }
    if (!server_say(call->server, room, line)) {
        return json_refusal(HTTP_NOT_FOUND, "there is no such room");
    }
    LOG(LOG_INFO, "said", {"room", .text = room != NULL ? room : ""}, {"text", .text = line});
    return json_reply_true("said");
}

static HttpReply admin_reload(const AdminCall *call) {
    Error error;
    return host_reload(call->host, &error) ? json_reply_true("reloaded")
                                           : json_refusal(HTTP_BAD_REQUEST, error.text);
}

static HttpReply admin_drain(const AdminCall *call) {
    host_drain(call->host);
    return json_reply_true("draining");
}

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
