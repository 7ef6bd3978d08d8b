/* The link to the page's own server or to a member of its hub, over WebRTC or WebSocket as
 * page/link.js finds. */
#pragma once

#include "client/link/uplink.h"

/* The link of `def` is filled in here. */
Uplink *web_uplink_create(const WebSite *site, const Invite *invite, ClientDef def);

/* A party's plan, as a destination has it in the page's query. False if it is none. */
bool series_plan_parse(const char *text, SeriesPlan *plan);
