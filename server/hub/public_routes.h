/* The hub's web port, which players and servers use. It has none of the admin routes. */
#pragma once

#include "server/hub/hub.h"

HttpServer *public_routes_open(Hub *hub, Error *error);

/* What the list says of a server. */
void describe_listed_server(const ServerEntry *server, cJSON *json);
