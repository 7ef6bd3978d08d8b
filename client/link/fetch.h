/* One call to a hub or a server's page. Nothing here blocks, and all of it belongs to one thread.
   In a browser client/platform/web supplies it, and it reaches only the page's own site. */
#pragma once

#include <stdint.h>

#include "base/error.h"

typedef struct Fetch Fetch;

typedef struct FetchDef {
    const char *site, *route; /* the URL is the one and then the other */
    const char *json;         /* to POST; NULL for a GET */
    uint32_t timeout_ms;
    uint32_t reply_max; /* in bytes */
} FetchDef;

typedef struct FetchReply {
    const char *body; /* NULL if nothing answered, and then `error` says why */
    uint32_t status;
    uint32_t retry_after_seconds; /* 0 if it names none */
    Error error;
} FetchReply;

Fetch *fetch_start(const FetchDef *def);

/* NULL until the call is over. The reply lasts as long as the Fetch. */
const FetchReply *fetch_poll(Fetch *fetch);

/* At any time. Takes NULL. */
void fetch_release(Fetch *fetch);
