/* WebRTC's ICE candidates: the addresses that a browser should try. They have to be numeric, and
   behind NAT or a proxy the server has none of its own that would do. */
#pragma once

#include "server/host/host.h"
#include "server/host/http/json.h"

enum { PUBLIC_ADDRESSES_MAX = 4 };

/* Starts as zero. It must stay where it is until the loop has closed. */
typedef struct IceCandidates {
    uv_getaddrinfo_t lookup;
    bool looking;
    Microseconds fresh_until;
    PeerAddress found[PUBLIC_ADDRESSES_MAX];
    uint32_t found_count;
} IceCandidates;

/* Looks the operator's name for this server up in the background, unless that was done lately.
   A name that a visitor gives is never looked up. */
void candidates_refresh(IceCandidates *candidates, Host *host);

/* Adds `addresses`, the likeliest first, and `port`. `request` may be NULL. */
void candidates_add(const IceCandidates *candidates, const Host *host, const HttpRequest *request,
                    uint16_t web_port, cJSON *offer);
