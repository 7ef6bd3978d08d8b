/* Many real clients on one thread, each with a socket of its own and a bot at the helm. */
#pragma once

#include <signal.h>

#include "tools/bots/command.h"
#include "tools/swarm/player.h"

enum { SWARM_CLIENTS_MAX = 4000, SWARM_CAUSES_MAX = 8 };

typedef struct SwarmDef {
    SwarmEntrance entrance;
    const char *name, *room, *password; /* may be NULL */
    char party[PARTY_CODE_SIZE];
    bool opens_party;        /* the first client does, and the others wait for its code */
    const KeyPair *identity; /* of the first client; may be NULL */
    uint32_t clients;
    double seconds; /* from the last join */
    double joins_per_second;
    uint64_t seed;
    const BotCommand *bot; /* if set, each client runs one of these, and is marked as a bot */
    double bot_timeout;
    const volatile sig_atomic_t *interrupted; /* ends the run early once it is set */
} SwarmDef;

typedef enum SwarmMishap { SWARM_NOT_JOINED, SWARM_DROPPED, SWARM_BOT_FAULT } SwarmMishap;

/* Why some clients did not play to the end. */
typedef struct SwarmCause {
    Error text;
    uint32_t clients;
    SwarmMishap mishap;
} SwarmCause;

typedef struct SwarmReport {
    uint32_t clients, joined, dropped, faults;
    uint64_t decode_errors, snapshots, mice_eaten, deaths, views_missed;
    uint64_t bytes_down, bytes_up; /* with IP and UDP headers */
    double client_seconds;         /* spent in the match, summed over all */
    SwarmCause causes[SWARM_CAUSES_MAX];
    uint32_t cause_count;
} SwarmReport;

void swarm_run(const SwarmDef *def, SwarmReport *report);
