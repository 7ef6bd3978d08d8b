/* The routes that servers call: POST /v1/heartbeat and POST /v1/report. */
#pragma once

#include "server/hub/hub.h"

/* Who calls, as the request's token and address have it. */
typedef struct ServerCall {
    enum { CALLER_STRANGER, CALLER_MEMBER, CALLER_WRONG_TOKEN } caller;
    PeerAddress source;
    const char *body;
    Microseconds now;
} ServerCall;

HttpReply take_heartbeat(Hub *hub, const ServerCall *call);

/* Calls `answer` once, perhaps from the store's thread: a report is taken once it is on disk. */
void take_report(Hub *hub, const ServerCall *call, void (*answer)(void *context, HttpReply reply),
                 void *context);
