/* The page's policy lets it call only its own site, so that is where every route leads. */
#include "client/link/fetch.h"

#include <stdlib.h>

#include "base/memory.h"
#include "client/platform/web/browser.h"

/* What a Fetch is here. */
typedef struct PageCall {
    uint32_t call;
    char *body; /* NULL until it is over */
    FetchReply reply;
} PageCall;

Fetch *fetch_start(const FetchDef *def) {
    PageCall *fetch = memory_new(1, sizeof *fetch);
    fetch->call = browser_call_start(def->route, def->json, def->timeout_ms, def->reply_max);
    error_set(&fetch->reply.error, "no answer from %.200s", def->site);
    return (Fetch *)fetch;
}

const FetchReply *fetch_poll(Fetch *handle) {
    PageCall *fetch = (PageCall *)handle;
    uint32_t numbers[2];
    if (!fetch->body && (fetch->body = browser_call_take(fetch->call, numbers)) != NULL) {
        fetch->reply.status = numbers[0];
        fetch->reply.retry_after_seconds = numbers[1];
        fetch->reply.body = fetch->reply.status != 0 ? fetch->body : NULL;
    }
    return fetch->body ? &fetch->reply : NULL;
}

void fetch_release(Fetch *handle) {
    PageCall *fetch = (PageCall *)handle;
    if (fetch) {
        browser_call_end(fetch->call);
        free(fetch->body);
        free(fetch);
    }
}
