/* The admin routes. docs/configuration.md describes each. */
#pragma once

#include "server/host/http/http_server.h"

/* An HttpHandler whose context is the Host. */
HttpReply admin_handle(void *host, const HttpRequest *request);
