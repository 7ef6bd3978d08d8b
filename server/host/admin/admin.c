#include "server/host/admin/admin.h"

#include <stdio.h>
#include <string.h>

enum { KEYS_TEXT_SIZE = 128 };

/* Those that need only the store. */
static const AdminRoute SHARED_ROUTES[] = {
    {"GET", "/v1/leaderboard", .handle = admin_leaderboard},
    {"GET", "/v1/bans", .handle = admin_bans},
    {"GET", "/v1/mutes", .handle = admin_mutes},
    {"GET", "/v1/roles", .handle = admin_roles},
    {"GET", "/v1/seen", .handle = admin_seen},
    {"GET", "/v1/results", .handle = admin_results},
    {"GET", "/v1/backup", .handle = admin_backup},
    {"POST", "/v1/ban", admin_ban,
     .keys = {"id", "name", "identity", "address", "room", "reason", "seconds", "with_address"}},
    {"POST", "/v1/unban", admin_unban, .keys = {"name", "identity", "address"}},
    {"POST", "/v1/mute", admin_mute,
     .keys = {"id", "name", "identity", "address", "room", "reason", "seconds", "with_address"}},
    {"POST", "/v1/unmute", admin_unmute, .keys = {"id", "name", "identity", "address", "room"}},
    {"POST", "/v1/role", admin_role, .keys = {"id", "name", "identity", "address", "room", "role"}},
    {"POST", "/v1/forget", admin_forget, .keys = {"id", "name", "identity", "address", "room"}},
    {0},
};

static const AdminRoute *find_route(const AdminRoute *route, const char *path) {
    while (route->path != NULL && strcmp(route->path, path) != 0) {
        route++;
    }
    return route->path != NULL ? route : NULL;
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
        return json_is_whole(item, UINT32_MAX) ||
               error_set(error, "%s must be a whole number", key);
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

static HttpReply call_route(const AdminRoute *route, AdminCall call) {
    const HttpRequest *request = call.request;
    cJSON *body = cJSON_ParseWithOpts(request->body[0] != '\0' ? request->body : "{}", NULL, true);
    Error error;
    call.body = body;
    HttpReply reply = check_body(route, body, &error) ? route->handle(&call)
                                                      : json_refusal(HTTP_BAD_REQUEST, error.text);
    cJSON_Delete(body);
    return reply;
}

HttpReply admin_handle(const AdminRoute *own_routes, const char *token, AdminCall call) {
    const HttpRequest *request = call.request;
    const AdminRoute *route = find_route(own_routes, request->path);
    route = route != NULL ? route : find_route(SHARED_ROUTES, request->path);
    if (route == NULL) {
        return json_refusal(HTTP_NOT_FOUND, NO_SUCH_ROUTE);
    }
    if (!route->open && !http_has_token(request, token)) {
        return json_refusal(HTTP_UNAUTHORIZED, "the admin token is missing or wrong");
    }
    return http_has_method(request, route->method) ? call_route(route, call)
                                                   : json_refuse_method(route->path, route->method);
}
