/* The links that a swarm can play over, each behind the functions of dial.h. */
#pragma once

#include "client/link/dial.h"
#include "tools/swarm/target.h"

typedef struct SwarmLink {
    bool needs_web_port;
    bool goes_to_site; /* and not to the server itself */
    void *(*create)(const SwarmTarget *target, DialHooks hooks);
    void (*destroy)(void *dial);
    void (*open)(void *dial);
    void (*send)(void *dial, Channel channel, const uint8_t *packet, size_t size);
    void (*close)(void *dial);
    void (*service)(void *dial);
    void (*flush)(void *dial);
    bool (*is_closed)(const void *dial);
    DialTraffic (*traffic)(const void *dial);
} SwarmLink;

/* In the same order. The names end with NULL. */
extern const char *const SWARM_LINK_NAMES[];
extern const SwarmLink *const SWARM_LINKS[];
