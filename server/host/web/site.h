/* The port for browsers: the page, what it needs to know to connect, and the WebSocket. It faces
   the internet, and has none of the admin routes. */
#pragma once

#include "server/host/host.h"
#include "server/host/member/messages.h"
#include "server/link/enet/enet_link.h"

typedef struct Site Site;

/* Adds the browsers' links to the host's table. It follows the host's settings as they change. */
Site *site_create(Host *host, EnetLink *enet, Error *error);

/* Call once the loop has closed its handles. Takes NULL. */
void site_destroy(Site *site);

/* What to give to friends. False if no page is built in. */
bool site_link(const Site *site, char url[URL_SIZE]);

/* Tells a hub where the page is. Unless `json` is NULL, it gets a WebRTC offer to pass on. */
void site_describe(Site *site, Heartbeat *heartbeat, cJSON *json);

/* False if the page is to share the game's port number, and TCP has this one in use. */
bool site_suits_game_port(const HostConfig *config, uint16_t port);
