/* The link to the page's own server or to a member of its hub, over WebRTC or WebSocket as
 * page/link.js finds. */
#pragma once

#include "client/link/uplink.h"

/* The link of `def` is filled in here. */
Uplink *web_uplink_create(const WebSite *site, const Invite *invite, ClientDef def);
