/* Calls to other programs over HTTP or HTTPS, made by libcurl. Redirects are not followed. */
#pragma once

#include "proto/io/address.h"

typedef struct HttpCall {
    NetAddress server; /* reached by plain HTTP, and never through a proxy */
    const char *method, *path;
    const char *token;   /* may be NULL */
    const char *json;    /* the body; may be NULL */
    uint32_t timeout_ms; /* for the whole call */
    const char *url;     /* if set, such as https://example.org, it stands in place of `server` */
    uint32_t reply_max;  /* in bytes; 0 for 16 MB */
    size_t *reply_size;  /* if set, http_call gives it */
} HttpCall;

/* The reply's body, for the caller to free(), or NULL and a status of 0 if there was no reply. It
   blocks, so never call it from a running loop. */
char *http_call(const HttpCall *call, unsigned *status, Error *error);

/* Text as it stands in a query, for the caller to free(). */
char *http_escape(const char *text);

/* Makes calls on a libuv loop, and never blocks it. */
typedef struct HttpClient HttpClient;
struct uv_loop_s;

typedef struct HttpAnswer {
    const char *body; /* NULL if there was no reply, and then `error` says why */
    unsigned status;
    Error error;
} HttpAnswer;

/* The answer lasts for the call. The function may send again. */
typedef void (*HttpDone)(void *context, const HttpAnswer *answer);

HttpClient *http_client_create(struct uv_loop_s *loop);

/* Call once the loop has closed its handles. Calls in flight are dropped, with no answer. */
void http_client_destroy(HttpClient *client);

/* Copies the call. `done` comes later, from the loop. */
void http_client_send(HttpClient *client, const HttpCall *call, HttpDone done, void *context);
