/* The life of a server in an Agones fleet, as told to the sidecar on loopback: ready, healthy,
   allocated while people are here, how many they are, and finished. See docs/operating.md. */
#pragma once

#include "base/error.h"

typedef struct Agones Agones;
struct Host;

/* `*started` stays NULL unless AGONES_SDK_HTTP_PORT is set. The sidecar need not be up yet. */
bool agones_start(struct Host *host, Agones **started, Error *error);

/* Call once the host's loop is closed. It waits a moment at most. NULL is fine. */
void agones_finish(Agones *agones);
