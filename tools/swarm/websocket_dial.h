/* A connection over a server's WebSocket or a hub's relay, as a browser makes it. It is used as a
   Dial is, but is opened only once. */
#pragma once

#include "client/link/dial.h"
#include "tools/swarm/target.h"

typedef struct WebsocketDial WebsocketDial;

WebsocketDial *websocket_dial_create(const SwarmTarget *target, DialHooks hooks);
void websocket_dial_destroy(WebsocketDial *dial);

void websocket_dial_open(WebsocketDial *dial);
void websocket_dial_send(WebsocketDial *dial, Channel channel, const uint8_t *packet, size_t size);
void websocket_dial_close(WebsocketDial *dial);

void websocket_dial_service(WebsocketDial *dial);
void websocket_dial_flush(WebsocketDial *dial);

bool websocket_dial_is_closed(const WebsocketDial *dial);

/* With the headers of each segment that has data. Bare acknowledgements are not counted. */
DialTraffic websocket_dial_traffic(const WebsocketDial *dial);
