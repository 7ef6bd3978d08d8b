/* When the host runs: it sleeps until a link has news, and ticks while the server has work. */
#pragma once

#include "server/host/host.h"

void host_start_loop(Host *host);
void host_wake(Host *host);
void host_drain(Host *host);

/* Tells the players, and ends the loop once they have heard or have had a moment to. */
void host_stop(Host *host, const char *cause);
