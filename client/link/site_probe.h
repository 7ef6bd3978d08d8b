/* Asks a URL whether it is a hub or a server's page, and where that page's server is. */
#pragma once

#include "client/link/fetch.h"
#include "client/link/hub_messages.h"

typedef enum ProbeState { PROBE_PENDING, PROBE_ANSWERED, PROBE_FAILED } ProbeState;

Fetch *site_probe_start(const char *url);

/* Sets the description once it has answered, or a sentence once it has failed. */
ProbeState site_probe_poll(Fetch *probe, const char *url, SiteDescription *description,
                           Error *error);

/* A sentence about any reply of a site that does not hold what was `wanted`, such as "seat". */
Error site_explain_reply(const FetchReply *reply, const char *url, const char *wanted);
