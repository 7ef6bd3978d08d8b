/* The page's policy lets it call only its own site, so that is where every route leads. */
#include "client/link/fetch.h"

#include <stdlib.h>

#include "base/memory.h"
#include "client/platform/web/browser.h"

/* What a Fetch is here. */
typedef struct PageCall {
    uint32_t number; /* the page's */
    char *body;      /* NULL until it is over */
    FetchReply reply;
} PageCall;

Fetch *fetch_start(const FetchDef *def) {
    PageCall *call = memory_new(1, sizeof *call);
    call->number = browser_call_start(def->route, def->json, def->timeout_ms, def->reply_max);
    error_set(&call->reply.error, "no answer from %.200s", def->site);
    return (Fetch *)call;
}

const FetchReply *fetch_poll(Fetch *fetch) {
    PageCall *call = (PageCall *)fetch;
    uint32_t numbers[2];
    if (!call->body && (call->body = browser_call_take(call->number, numbers)) != NULL) {
        call->reply.status = numbers[0];
        call->reply.retry_after_seconds = numbers[1];
        call->reply.body = call->reply.status != 0 ? call->body : NULL;
    }
    return call->body ? &call->reply : NULL;
}

void fetch_release(Fetch *fetch) {
    PageCall *call = (PageCall *)fetch;
    if (call) {
        browser_call_end(call->number);
        free(call->body);
        free(call);
    }
}
