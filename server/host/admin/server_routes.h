/* A server's admin routes. */
#pragma once

#include "server/host/http/http_server.h"

/* An HttpHandler whose context is the Host. */
HttpReply server_routes_handle(void *context, const HttpRequest *request);
