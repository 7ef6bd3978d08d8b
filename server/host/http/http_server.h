/* libmicrohttpd on the server's own loop. It never blocks, so a slow client delays nothing. */
#pragma once

#include <uv.h>

#include "proto/io/address.h"

enum {
    HTTP_OK = 200,
    HTTP_BAD_REQUEST = 400,
    HTTP_UNAUTHORIZED = 401,
    HTTP_NOT_FOUND = 404,
    HTTP_WRONG_METHOD = 405,
    HTTP_CONFLICT = 409,
    HTTP_UNAVAILABLE = 503,
};

typedef struct HttpServer HttpServer;

enum { HTTP_BODY_MAX = 4096 };

typedef struct HttpRequest {
    const char *method, *path;
    const char *authorization; /* may be NULL */
    const char *body;          /* empty if there is none */
    struct MHD_Connection *connection;
} HttpRequest;

/* A parameter from after the ? of the address, or NULL. */
const char *http_parameter(const HttpRequest *request, const char *name);

typedef struct HttpReply {
    unsigned status;
    const char *content_type;
    char *body; /* from malloc; the server frees it */
} HttpReply;

typedef HttpReply (*HttpHandler)(void *context, const HttpRequest *request);

HttpServer *http_server_create(uv_loop_t *loop, NetAddress bind, HttpHandler handler, void *context,
                               Error *error);

/* Call once the loop has closed its handles. */
void http_server_destroy(HttpServer *server);

NetAddress http_server_address(const HttpServer *server);
