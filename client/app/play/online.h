/* A client core that is connected to a server over the network. */
#pragma once

#include "client/app/play/lookup.h"
#include "client/core/client.h"

typedef struct Online Online;

/* The link and the fingerprint of `def` are filled in here. */
Online *online_create(const Invite *invite, ClientDef def);

/* Tells the server first. Takes NULL. */
void online_destroy(Online *online);

/* Reads what has arrived, runs the client, and sends what it has to say. */
void online_update(Online *online, Microseconds now);

Client *online_client(const Online *online);

/* Why the connection has ended or never began, as a sentence. NULL while it lasts. */
const char *online_failure(const Online *online);

/* It has ended and has nothing left to send, so online_destroy will not wait. */
bool online_is_over(const Online *online);
