/* What a request to a server's or a hub's web port says about whoever made it. */
#pragma once

#include "server/host/http/http_server.h"
#include "server/host/settings/config.h"
#include "server/link/websocket/websocket_link.h"

PeerAddress visitor_address(const HttpRequest *request, const HostConfig *config);

/* Link previews need a whole address: that of the settings, or else the one that the visitor used.
   False if there is neither. `request` may be NULL. */
bool visitor_page_url(const HttpRequest *request, const HostConfig *config, char url[URL_SIZE]);

/* A refusal, or HTTP_SWITCHING, to which the caller adds who takes over. `accept` has to last until
   the handler has returned. */
HttpReply visitor_accept_websocket(const HttpRequest *request, char accept[WEBSOCKET_ACCEPT_SIZE]);
