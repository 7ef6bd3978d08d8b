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
    Tally *tally;
} NetMatchDef;

NetMatch *net_match_create(const NetMatchDef *def);

/* Completes the tally. */
void net_match_destroy(NetMatch *match);

/* The link and the identity are filled in. The client belongs to the match. */
Client *net_match_add_client(NetMatch *match, ClientDef def);

void net_match_run(NetMatch *match, double seconds);

/* Runs until that client has made one more frame. NULL if it has nothing to show. */
const Scene *net_match_next_frame(NetMatch *match, uint32_t client);

Server *net_match_server(NetMatch *match);
Conditions *net_match_conditions(NetMatch *match);

/* Every client's address changes, so its connection falls silent for good. */
void net_match_change_ports(NetMatch *match);

/* Nothing gets through for this long. The tally then learns how soon snapshots are fresh again. */
void net_match_run_outage(NetMatch *match, double seconds);

/* Stops counting and mends the network. False if some client does not then agree with the server.
 */
bool net_match_heal(NetMatch *match, Error *error);
