/* The routes that say how the game stands. */
#include "config/value.h"
#include "server/host/admin/routes.h"

/* This runs on the loop that ticks, so an answer shows that the server is not stuck. */
HttpReply admin_health(const AdminCall *call) {
    const Host *host = call->host;
    if (host->stop_at != 0) {
        return json_refusal(HTTP_UNAVAILABLE, "the server is stopping");
    }
    cJSON *json = cJSON_CreateObject();
    json_add_text(json, "status", server_is_draining(host->server) ? "draining" : "ok");
    json_add_number(json, "port", udp_port_address(host->port).port);
    return json_reply(json);
}

HttpReply admin_status(const AdminCall *call) {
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

HttpReply admin_rooms(const AdminCall *call) {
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

HttpReply admin_players(const AdminCall *call) {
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
