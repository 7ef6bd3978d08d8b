/* Keeps the server within one processor: it shares the tick among the rooms, and sheds snapshots
   while the host is overloaded. */
#pragma once

#include "server/core/state.h"

/* Call on every tick, before the rooms'. */
void load_update(Server *server);

/* For when the last person has gone: an idle host does not tick, so nothing would end shedding. */
void load_forget(Server *server);
