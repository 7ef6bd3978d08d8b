#include "server/host/admin/admin.h"

#include <sodium.h>
#include <stdio.h>
#include <string.h>
#include <strings.h>

#include "base/check.h"
#include "server/host/admin/routes.h"

enum { KEYS_MAX = 8, KEYS_TEXT_SIZE = 128 };

typedef struct AdminRoute {
    const char *method, *path;
    HttpReply (*handle)(const AdminCall *call);
    bool open;                      /* needs no token */
    const char *keys[KEYS_MAX + 1]; /* that its body may have */
} AdminRoute;

static const AdminRoute ROUTES[] = {
    {"GET", "/healthz", admin_health, .open = true},
    {"GET", "/metrics", admin_metrics, .open = true},
    {"GET", "/v1/status", .handle = admin_status},
    {"GET", "/v1/rooms", .handle = admin_rooms},
    {"GET", "/v1/players", .handle = admin_players},
    {"GET", "/v1/leaderboard", .handle = admin_leaderboard},
    {"GET", "/v1/bans", .handle = admin_bans},
    {"GET", "/v1/mutes", .handle = admin_mutes},
    {"GET", "/v1/roles", .handle = admin_roles},
    {"GET", "/v1/seen", .handle = admin_seen},
    {"GET", "/v1/results", .handle = admin_results},
    {"GET", "/v1/backup", .handle = admin_backup},
    {"POST", "/v1/kick", admin_kick,
     .keys = {"id", "name", "identity", "address", "room", "reason"}},
    {"POST", "/v1/ban", admin_ban,
     .keys = {"id", "name", "identity", "address", "room", "reason", "seconds", "with_address"}},
    {"POST", "/v1/unban", admin_unban, .keys = {"name", "identity", "address"}},
    {"POST", "/v1/mute", admin_mute,
     .keys = {"id", "name", "identity", "address", "room", "reason", "seconds", "with_address"}},
    {"POST", "/v1/unmute", admin_unmute, .keys = {"id", "name", "identity", "address", "room"}},
    {"POST", "/v1/role", admin_role, .keys = {"id", "name", "identity", "address", "room", "role"}},
    {"POST", "/v1/forget", admin_forget, .keys = {"id", "name", "identity", "address", "room"}},
    {"POST", "/v1/start", admin_start, .keys = {"room"}},
    {"POST", "/v1/restart", admin_restart, .keys = {"room"}},
    {"POST", "/v1/say", admin_say, .keys = {"text", "room"}},
    {"POST", "/v1/reload", .handle = admin_reload},
    {"POST", "/v1/drain", .handle = admin_drain},
};

static const AdminRoute *find_route(const char *path) {
    for (size_t i = 0; i < COUNT_OF(ROUTES); i++) {
        if (strcmp(ROUTES[i].path, path) == 0) {
            return &ROUTES[i];
        }
    }
    return NULL;
}

static bool is_authorized(const Host *host, const char *header) {
    static const char scheme[] = "Bearer ";
    if (host->token[0] == '\0' || header == NULL ||
        strncasecmp(header, scheme, strlen(scheme)) != 0) {
        return false;
    }
    const char *given = header + strlen(scheme);
    size_t length = strlen(host->token);
    return strlen(given) == length && sodium_memcmp(given, host->token, length) == 0;
}

static bool is_count(const cJSON *item) {
    return cJSON_IsNumber(item) && item->valuedouble >= 0 && item->valuedouble <= UINT32_MAX &&
           item->valuedouble == (uint32_t)item->valuedouble;
}

/* The wrong word is seldom a misspelling, so all of the right ones are given. */
static bool check_known(const AdminRoute *route, const char *key, Error *error) {
    char known[KEYS_TEXT_SIZE] = "none";
    int length = 0;
    for (size_t i = 0; route->keys[i] != NULL; i++) {
        if (strcmp(route->keys[i], key) == 0) {
            return true;
        }
        length += snprintf(known + length, sizeof known - (size_t)length, "%s%s", i > 0 ? ", " : "",
                           route->keys[i]);
    }
    return error_set(error, "unknown key %.60s; %s takes %s", key, route->path, known);
}

static bool check_value(const cJSON *item, Error *error) {
    const char *key = item->string;
    if (cJSON_IsNull(item)) {
        return true; /* as if it were left out */
    }
    if (strcmp(key, "id") == 0 || strcmp(key, "seconds") == 0) {
        return is_count(item) || error_set(error, "%s must be a whole number", key);
    }
    if (strcmp(key, "with_address") == 0) {
        return cJSON_IsBool(item) || error_set(error, "%s must be true or false", key);
    }
    return cJSON_IsString(item) || error_set(error, "%s must be a string", key);
}

static bool check_body(const AdminRoute *route, const cJSON *body, Error *error) {
    if (!cJSON_IsObject(body)) {
        return error_set(error, "the body must be a JSON object");
    }
    for (const cJSON *item = body->child; item != NULL; item = item->next) {
        if (!check_known(route, item->string, error) || !check_value(item, error)) {
            return false;
        }
    }
    return true;
}

static HttpReply follow(const AdminRoute *route, Host *host, const HttpRequest *request) {
    cJSON *body = cJSON_ParseWithOpts(request->body[0] != '\0' ? request->body : "{}", NULL, true);
    Error error;
    AdminCall call = {host, host->server, host->data.store, host->config->data_dir, request, body};
    HttpReply reply = check_body(route, body, &error) ? route->handle(&call)
                                                      : json_refusal(HTTP_BAD_REQUEST, error.text);
    cJSON_Delete(body);
    return reply;
}

HttpReply admin_handle(void *host, const HttpRequest *request) {
    const AdminRoute *route = find_route(request->path);
    if (route == NULL) {
        return json_refusal(HTTP_NOT_FOUND, "there is no such route");
    }
    if (!route->open && !is_authorized(host, request->authorization)) {
        return json_refusal(HTTP_UNAUTHORIZED, "the admin token is missing or wrong");
    }
    const char *method = strcmp(request->method, "HEAD") == 0 ? "GET" : request->method;
    if (strcmp(method, route->method) != 0) {
        Error error;
        error_set(&error, "%s takes %s", route->path, route->method);
        return json_refusal(HTTP_WRONG_METHOD, error.text);
    }
    return follow(route, host, request);
}
