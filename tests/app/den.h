/* A server core on a loopback port, which runs before each of the rig's frames. */
#pragma once

#include "server/core/server.h"
#include "tests/app/rig.h"
#include "tests/link/listener.h"

extern Server *server;
extern Listener *listener;
extern ServerSettings settings;
extern Invite invite;
extern Uplink *friend; /* another player, once they have been brought */
extern uint32_t leaderboards_asked;
extern Identity moderator;
extern uint8_t server_key;  /* varies the key of the next restart */
extern const char *hub_url; /* that its farewells name; empty for none */
extern char last_ticket[TICKET_SIZE_MAX];

void start_server(void);
void restart_server(void);
void run_server(void);
void bring_friend(const char *room, const char *password);
void bring_friend_to_party(const char *code); /* with NULL they open one */

/* For cmocka, in place of rig_tear_down. */
int den_tear_down(void **state);
