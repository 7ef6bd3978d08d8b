/* Looks a host up on a thread of its own, so that the window never waits for DNS. */
#pragma once

#include "proto/io/address.h"

typedef struct Lookup Lookup;

typedef enum LookupState { LOOKUP_PENDING, LOOKUP_FOUND, LOOKUP_FAILED } LookupState;

Lookup *lookup_start(const Invite *invite);

/* Sets the address once it is found, or the error once it has failed. */
LookupState lookup_poll(Lookup *lookup, NetAddress *address, Error *error);

/* Never waits: a thread that is still busy cleans up after itself. Takes NULL. */
void lookup_release(Lookup *lookup);
