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
    const char *ca_file; /* the authorities to trust; if NULL, SSL_CERT_FILE's or the system's */
    bool ipv4_only;
} HttpCall;

/* The reply's body, for the caller to free(), or NULL and a status of 0 if there was no reply. It
   blocks, so never call it from a running loop. */
char *http_call(const HttpCall *call, unsigned *status, Error *error);

/* Text as it stands in a query, for the caller to free(). */
char *http_escape(const char *text);

/* Makes calls on a thread of its own, since a TLS handshake takes longer than a tick or a frame.
   Connections are kept for later calls. */
typedef struct HttpClient HttpClient;

typedef struct HttpAnswer {
    const char *body; /* NULL if there was no reply, and then `error` says why */
    unsigned status;
    uint32_t retry_after_seconds; /* 0 if it names none */
    Error error;
} HttpAnswer;

/* The answer lasts for the call. The function may send again, but not destroy the client. */
typedef void (*HttpDone)(void *context, const HttpAnswer *answer);

HttpClient *http_client_create(void);

/* Calls in flight are dropped, with no answer. Takes NULL. */
void http_client_destroy(HttpClient *client);

/* Copies the call. `done` comes from a later http_client_collect. */
void http_client_send(HttpClient *client, const HttpCall *call, HttpDone done, void *context);

/* Hands over the answers that have come, on the caller's thread. It never waits. */
void http_client_collect(HttpClient *client);
