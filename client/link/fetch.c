#include "client/link/fetch.h"

#include <stdlib.h>
#include <string.h>

#include "base/check.h"
#include "base/memory.h"
#include "proto/io/http/http_client.h"

/* A call cannot be taken back, so its answer goes to this record, which may outlive its owner. */
struct Fetch {
    Fetch *next, **place; /* among those under way; `place` is NULL once it is over */
    bool is_released;
    char *body;
    FetchReply reply;
};

/* One for the process, so that calls share a thread and their connections. */
static HttpClient *calls;
static Fetch *under_way;

static void finish(Fetch *fetch) {
    *fetch->place = fetch->next;
    if (fetch->next != NULL) {
        fetch->next->place = fetch->place;
    }
    fetch->place = NULL;
    if (fetch->is_released) {
        fetch_release(fetch);
    }
}

static void take_answer(void *context, const HttpAnswer *answer) {
    Fetch *fetch = context;
    if (answer->body != NULL) {
        fetch->body = strdup(answer->body);
        CHECK(fetch->body != NULL);
    }
    fetch->reply =
        (FetchReply){fetch->body, answer->status, answer->retry_after_seconds, answer->error};
    finish(fetch);
}

/* The thread must not be inside OpenSSL when that cleans up. */
static void end_calls(void) {
    http_client_destroy(calls);
    calls = NULL;
}

Fetch *fetch_start(const FetchDef *def) {
    if (calls == NULL) {
        calls = http_client_create();
        atexit(end_calls);
    }
    Fetch *fetch = memory_new(1, sizeof *fetch);
    *fetch = (Fetch){.next = under_way, .place = &under_way};
    if (under_way != NULL) {
        under_way->place = &fetch->next;
    }
    under_way = fetch;
    const HttpCall call = {.url = def->site,
                           .path = def->route,
                           .method = def->json != NULL ? "POST" : "GET",
                           .json = def->json,
                           .timeout_ms = def->timeout_ms,
                           .reply_max = def->reply_max};
    http_client_send(calls, &call, take_answer, fetch);
    return fetch;
}

const FetchReply *fetch_poll(Fetch *fetch) {
    if (fetch->place != NULL) {
        http_client_collect(calls);
    }
    return fetch->place == NULL ? &fetch->reply : NULL;
}

void fetch_release(Fetch *fetch) {
    if (fetch != NULL && fetch->place != NULL) {
        fetch->is_released = true;
    } else if (fetch != NULL) {
        free(fetch->body);
        free(fetch);
    }
}
