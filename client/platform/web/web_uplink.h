/* The link to the server that served the page, over WebRTC or WebSocket as page/link.js finds. */
#pragma once

#include "client/link/uplink.h"

/* The link of `def` is filled in here. */
Uplink *web_uplink_create(ClientDef def);
