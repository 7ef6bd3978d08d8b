/* What a client may ask for on the control channel. */
#pragma once

#include "server/core/state.h"

/* May free the session. A request that is unknown, or out of place, is ignored. */
void request_handle(Session *session, const Rs__ClientMessage *message);
