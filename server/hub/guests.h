/* Other people's servers are listed only while their game port answers a knock. That is the only
   thing that the hub sends to a guest, and it goes to the address that the heartbeat came from. */
#pragma once

#include <uv.h>

#include "server/hub/directory.h"

typedef struct Guests Guests;

/* `own` is the address to knock from, or all zero. No socket is opened before the first knock. */
Guests *guests_create(uv_loop_t *loop, Directory *directory, PeerAddress own);

/* Call once the loop has closed its handles. Takes NULL. */
void guests_destroy(Guests *guests);

/* Whether that address may send one more heartbeat. */
bool guests_allow(Guests *guests, PeerAddress source, Microseconds now);

/* After a heartbeat. It knocks unless the port has answered lately. */
void guests_check(Guests *guests, ServerEntry *guest, Microseconds now);
