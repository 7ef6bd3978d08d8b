/* The link to a server over UDP: it looks the host up, and then dials it. */
#pragma once

#include "client/link/uplink.h"
#include "proto/io/address.h"

/* The link of `def` is filled in here. The invite and the site are as seat_finder_init takes them.
 */
Uplink *enet_uplink_create(const WebSite *site, const Invite *invite, ClientDef def);
