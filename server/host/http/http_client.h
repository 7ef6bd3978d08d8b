/* One plain HTTP/1.0 exchange with a program on this machine. It blocks, so never call it from the
   server's loop. */
#pragma once

#include "proto/io/address.h"

typedef struct HttpCall {
    NetAddress server;
    const char *method, *path;
    const char *token; /* may be NULL */
    const char *json;  /* the body; may be NULL */
    uint32_t timeout_ms;
} HttpCall;

/* The reply's body, for the caller to free(), or NULL if there was no reply. */
char *http_call(const HttpCall *call, unsigned *status, Error *error);
