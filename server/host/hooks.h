/* What the core, the peer table and status queries call: each joins one of them to the others. */
#pragma once

#include "server/host/host.h"
#include "server/link/enet/guard.h"

ServerHooks host_server_hooks(Host *host);
PeerHooks host_peer_hooks(Host *host);
QueryHook host_query_hook(Host *host);
