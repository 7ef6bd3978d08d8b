/* The real server core and real client cores, joined by a virtual network, on a virtual clock. */
#pragma once

#include "client/core/client.h"
#include "server/core/server.h"
#include "tools/netsim/route.h"
#include "tools/netsim/tally.h"

typedef struct NetMatch NetMatch;

typedef enum NetLink { NET_LINK_ENET, NET_LINK_WEBRTC, NET_LINK_WEBSOCKET } NetLink;

typedef struct NetMatchDef {
    uint64_t seed;
    const ServerSettings *settings;
    NetLink link;
    Conditions conditions;
    double drift_ppm; /* each client's clock is up to this much fast or slow */
    double frames_per_second;
    bool near_wrap; /* start the ticks and the clocks a few seconds before they wrap */
    Tally *tally;   /* if NULL, no scene is made and nothing is measured, which is much quicker */

    /* For an owner who watches or steers the server. Their context is the match, which fills in
       `send` and `close`, and with a tally also `stepped` and `encoded`. */
    ServerHooks hooks;
    void (*told)(NetMatch *match, const Client *client); /* after each control message */
    void *owner;
} NetMatchDef;

NetMatch *net_match_create(const NetMatchDef *def);

/* Completes the tally. */
void net_match_destroy(NetMatch *match);

/* The link and the identity are filled in. The client belongs to the match. */
Client *net_match_add_client(NetMatch *match, ClientDef def);

/* Where a client plays from. The conditions may change, and must outlast the match. */
typedef struct NetPlace {
    NetLink link;
    const Conditions *conditions;
    uint32_t address;
} NetPlace;

/* The same, but the identity is the def's. */
Client *net_match_add_client_at(NetMatch *match, ClientDef def, NetPlace place);

/* Destroys the client. Unless it has left or ended, the server only hears it fall silent. */
void net_match_remove_client(NetMatch *match, Client *client);

void net_match_run(NetMatch *match, double seconds);

/* To a time since the match began. */
void net_match_run_until(NetMatch *match, Microseconds end);

/* Runs until that client has made one more frame. NULL if it has nothing to show. */
const Scene *net_match_next_frame(NetMatch *match, uint32_t client);

void *net_match_owner(const NetMatch *match);
Server *net_match_server(NetMatch *match);
Microseconds net_match_server_time(const NetMatch *match);
Conditions *net_match_conditions(NetMatch *match);

/* A client's port changes, or every client's, so that its connection falls silent for good. */
void net_match_change_port(NetMatch *match, const Client *client);
void net_match_change_ports(NetMatch *match);

/* Nothing gets through for this long. The tally then learns how soon snapshots are fresh again. */
void net_match_run_outage(NetMatch *match, double seconds);

/* Stops counting and mends the network. False if some client does not then agree with the server.
 */
bool net_match_heal(NetMatch *match, Error *error);
