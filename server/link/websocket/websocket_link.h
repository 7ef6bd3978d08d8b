/* The link of browsers that cannot use UDP. A binary message is a channel's number in one byte, and
   then a packet. The HTTP server does the opening handshake, and hands the socket over. */
#pragma once

#include "base/error.h"
#include "server/link/peer_table.h"

typedef struct WebsocketLink WebsocketLink;

/* The link joins the table, which owns it. */
WebsocketLink *websocket_link_create(PeerTable *table, Error *error);

enum { WEBSOCKET_ACCEPT_SIZE = 29 };

/* The Sec-WebSocket-Accept that answers a Sec-WebSocket-Key. False if that is not one. */
bool websocket_accept_key(const char *key, char accept[WEBSOCKET_ACCEPT_SIZE]);

/* Takes over a socket that does not block. `bytes` were read from it after the handshake. */
void websocket_link_adopt(WebsocketLink *link, int socket, PeerAddress address,
                          const uint8_t *bytes, size_t size);
