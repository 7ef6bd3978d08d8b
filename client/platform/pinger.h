/* Measures the round trip to servers of a hub's list, a few at a time. */
#pragma once

#include "client/link/hub_messages.h"

typedef struct Pinger Pinger;

typedef struct PingResult {
    uint32_t tag;
    bool answered;
    uint32_t ms;
} PingResult;

Pinger *pinger_create(void);

/* Takes NULL. */
void pinger_destroy(Pinger *pinger);

/* False while it has its hands full. Otherwise one result follows, with that tag. */
bool pinger_ask(Pinger *pinger, const HubServer *server, uint32_t tag);

/* Call every frame until it is false. */
bool pinger_next(Pinger *pinger, PingResult *result);
