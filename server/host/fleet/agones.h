/* The life of a server in an Agones fleet, as told to the sidecar on loopback: ready, healthy,
   allocated while places are taken or promised, how many those are, and finished. See
   docs/operating.md. */
#pragma once

#include "server/host/fleet/agones_json.h"

typedef struct Agones Agones;
struct Host;

/* Called once with the address that Agones has given the server. If the sidecar does not name one
   at once, it is first called with NULL. */
typedef void (*FleetAddressHook)(struct Host *host, const FleetAddress *address);

/* `*started` stays NULL unless AGONES_SDK_HTTP_PORT is set. The sidecar need not be up yet. */
bool agones_start(struct Host *host, FleetAddressHook on_address, Agones **started, Error *error);

/* These are for the hub, and take NULL. A server on standby is not allocated, so Agones may delete
   it at any moment. An idle one waits for the hub's leave to go back on standby. */
bool agones_is_on_standby(const Agones *agones);
bool agones_is_idle(const Agones *agones);

/* The hub has answered, and so may be promising seats here, unless it has released this server. */
void agones_hear_from_hub(Agones *agones, bool released);

/* Call once the host's loop is closed. It waits a moment at most. NULL is fine. */
void agones_finish(Agones *agones);
