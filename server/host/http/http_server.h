/* libmicrohttpd on the server's own loop. It never blocks, so a slow client delays nothing. */
#pragma once

#include <uv.h>

#include "proto/io/address.h"

enum {
    HTTP_SWITCHING = 101,
    HTTP_OK = 200,
    HTTP_BAD_REQUEST = 400,
    HTTP_UNAUTHORIZED = 401,
    HTTP_FORBIDDEN = 403,
    HTTP_NOT_FOUND = 404,
    HTTP_WRONG_METHOD = 405,
    HTTP_CONFLICT = 409,
    HTTP_TOO_LARGE = 413,
    HTTP_UPGRADE_REQUIRED = 426,
    HTTP_TOO_MANY = 429,
    HTTP_FAILED = 500,
    HTTP_UNAVAILABLE = 503,
};

typedef struct HttpServer HttpServer;
typedef struct HttpExchange HttpExchange;

enum { HTTP_BODY_MAX = 4096, HTTP_REPLY_HEADERS_MAX = 8 };

typedef struct HttpRequest {
    const char *method, *path;
    const char *authorization; /* may be NULL */
    const char *body;          /* empty if there is none */
    struct MHD_Connection *connection;
    HttpExchange *exchange;
} HttpRequest;

/* A parameter from after the ? of the address, or NULL. */
const char *http_parameter(const HttpRequest *request, const char *name);

/* The first header of that name, or NULL. */
const char *http_header(const HttpRequest *request, const char *name);

/* HEAD counts as GET. */
bool http_has_method(const HttpRequest *request, const char *method);

/* Whether it has that token as its bearer's. An empty token is never right. */
bool http_has_token(const HttpRequest *request, const char *token);

/* The address of this machine that the request came to. */
PeerAddress http_local_address(const HttpRequest *request);

/* Whom the request is from. X-Forwarded-For counts only as far as trusted proxies wrote it. */
PeerAddress http_true_address(const HttpRequest *request, const AddressRanges *proxies);

typedef struct HttpHeader {
    const char *name, *value;
} HttpHeader;

/* Takes over the socket of a connection that has switched protocols, and what was read past the
   request. */
typedef struct HttpHandover {
    int socket;
    PeerAddress client; /* these two are the reply's */
    uint64_t tag;
    const uint8_t *bytes;
    size_t size;
} HttpHandover;

typedef void (*HttpTakeOver)(void *context, const HttpHandover *handover);

/* A long text that many replies send, so that slow readers do not hold a copy each. It lasts until
   its maker and all of them have let go, which they do on one thread. */
typedef struct HttpShared {
    char *text;
    uint32_t holders;
} HttpShared;

/* Takes over the text. The second takes NULL. */
HttpShared *http_shared_create(char *text);
void http_shared_release(HttpShared *shared);

typedef struct HttpReply {
    unsigned status;
    const char *content_type;
    char *body; /* text from malloc, which the server frees; or NULL, and then: */
    const void *constant;
    size_t size;        /* of the constant, or of a body that is no text */
    HttpShared *shared; /* or this in place of both */

    /* Up to the first with no name. They are copied once the handler has returned. */
    HttpHeader headers[HTTP_REPLY_HEADERS_MAX];

    /* For HTTP_SWITCHING. */
    HttpTakeOver take_over;
    PeerAddress client;
    uint64_t tag;
} HttpReply;

typedef HttpReply (*HttpHandler)(void *context, const HttpRequest *request);

/* For a handler that has to wait. What it returns is then ignored, and any thread may give the
   reply, once, with headers that are constants. That thread must end before the loop's handles. */
HttpExchange *http_reply_later(const HttpRequest *request);
void http_give_reply(HttpExchange *exchange, HttpReply reply);

typedef struct HttpServerDef {
    const char *purpose; /* for an error, as in "cannot serve the page" */
    PeerAddress address; /* all zero for every address */
    uint16_t port;
    uint32_t connections_max;
    HttpHandler handler;
    void *context;
    bool never_rests; /* for a process that has no ticks to make way for */

    /* The longest body that a request with these headers may have. NULL for HTTP_BODY_MAX. */
    uint32_t (*body_max)(void *context, const HttpRequest *request);
} HttpServerDef;

HttpServer *http_server_create(uv_loop_t *loop, const HttpServerDef *def, Error *error);

/* Call once the loop has closed its handles. */
void http_server_destroy(HttpServer *server);

/* The real one, if 0 was asked for. */
uint16_t http_server_port(const HttpServer *server);
