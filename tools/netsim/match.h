/* The real server core and real client cores, joined by a virtual network, on a virtual clock. */
#pragma once

#include "client/core/client.h"
#include "server/core/server.h"
#include "tools/netsim/route.h"
#include "tools/netsim/tally.h"

typedef struct Match Match;

typedef struct MatchDef {
    uint64_t seed;
    const ServerSettings *settings;
    Conditions conditions;
    double drift_ppm; /* each client's clock is up to this much fast or slow */
    double frames_per_second;
    bool near_wrap; /* start the ticks and the clocks a few seconds before they wrap */
    Tally *tally;
} MatchDef;

Match *match_create(const MatchDef *def);

/* Completes the tally. */
void match_destroy(Match *match);

/* The link and the identity are filled in. The client belongs to the match. */
Client *match_add_client(Match *match, ClientDef def);

void match_run(Match *match, double seconds);

/* Runs until that client has made one more frame. NULL if it has nothing to show. */
const Scene *match_next_frame(Match *match, uint32_t client);

Server *match_server(Match *match);
Conditions *match_conditions(Match *match);

/* Every client's address changes, so its connection falls silent for good. */
void match_change_ports(Match *match);

/* Stops counting and mends the network. False if some client does not then agree with the server.
 */
bool match_heal(Match *match, Error *error);
