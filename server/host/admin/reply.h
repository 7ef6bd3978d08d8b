/* The admin routes' answers, as JSON. */
#pragma once

#include "server/host/http/http_server.h"
#include "server/host/http/json.h"

enum {
    HTTP_OK = 200,
    HTTP_BAD_REQUEST = 400,
    HTTP_UNAUTHORIZED = 401,
    HTTP_NOT_FOUND = 404,
    HTTP_WRONG_METHOD = 405,
    HTTP_CONFLICT = 409,
    HTTP_UNAVAILABLE = 503,
};

/* Takes over `json`. */
HttpReply admin_reply(cJSON *json);
HttpReply admin_refuse(unsigned status, const char *text);
