/* The admin routes. docs/configuration.md describes each. */
#pragma once

#include "server/host/host.h"
#include "server/host/http/json.h"

/* An HttpHandler whose context is the Host. */
HttpReply admin_handle(void *host, const HttpRequest *request);

enum {
    HTTP_OK = 200,
    HTTP_BAD_REQUEST = 400,
    HTTP_UNAUTHORIZED = 401,
    HTTP_NOT_FOUND = 404,
    HTTP_WRONG_METHOD = 405,
    HTTP_CONFLICT = 409,
    HTTP_UNAVAILABLE = 503,
};

typedef struct AdminCall {
    Host *host;
    const HttpRequest *request;
    const cJSON *body; /* of a POST: an object whose keys and their types have been checked */
} AdminCall;

/* Takes over `json`. */
HttpReply admin_reply(cJSON *json);
HttpReply admin_refuse(unsigned status, const char *text);

/* In admin_lists.c. */
HttpReply admin_health(const AdminCall *call);
HttpReply admin_status(const AdminCall *call);
HttpReply admin_rooms(const AdminCall *call);
HttpReply admin_players(const AdminCall *call);
HttpReply admin_leaderboard(const AdminCall *call);
HttpReply admin_bans(const AdminCall *call);

/* In admin_actions.c. */
HttpReply admin_kick(const AdminCall *call);
HttpReply admin_ban(const AdminCall *call);
HttpReply admin_unban(const AdminCall *call);
HttpReply admin_say(const AdminCall *call);
HttpReply admin_reload(const AdminCall *call);
HttpReply admin_drain(const AdminCall *call);

/* In metrics.c. */
HttpReply admin_metrics(const AdminCall *call);
