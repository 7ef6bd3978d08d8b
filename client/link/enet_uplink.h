/* The link to a server over UDP: it looks the host up, and then dials it. */
#pragma once

#include "client/link/uplink.h"
#include "proto/io/address.h"

/* The link of `def` is filled in here. */
Uplink *enet_uplink_create(const Invite *invite, ClientDef def);
