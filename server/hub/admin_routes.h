/* A hub's admin routes. */
#pragma once

#include "server/host/http/http_server.h"

/* An HttpHandler whose context is the Hub. */
HttpReply hub_admin_handle(void *context, const HttpRequest *request);
