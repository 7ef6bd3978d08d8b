/* A ping is a status query over UDP. */
#include "client/platform/pinger.h"

#include <stdlib.h>

#include "base/memory.h"
#include "client/link/lookup.h"
#include "client/link/query.h"
#include "os/clock.h"

#define ANSWER_PATIENCE SECONDS(1)

enum { PINGS_AT_ONCE = 12, QUESTIONS_MAX = 2 };

typedef struct PendingPing {
    bool is_busy;
    PingResult result;
    Lookup *lookup; /* NULL once that is settled */
    NetAddress address;
    uint32_t questions;
    Microseconds ask_at;
} PendingPing;

struct Pinger {
    Query *query;
    PendingPing pings[PINGS_AT_ONCE];
};

Pinger *pinger_create(void) {
    Pinger *pinger = memory_new(1, sizeof *pinger);
    pinger->query = query_create();
    return pinger;
}

void pinger_destroy(Pinger *pinger) {
    if (!pinger) {
        return;
    }
    for (size_t i = 0; i < PINGS_AT_ONCE; i++) {
        lookup_release(pinger->pings[i].lookup);
    }
    query_destroy(pinger->query);
    free(pinger);
}

bool pinger_ask(Pinger *pinger, const HubServer *server, uint32_t tag) {
    for (size_t i = 0; i < PINGS_AT_ONCE; i++) {
        PendingPing *ping = &pinger->pings[i];
        if (!ping->is_busy) {
            *ping = (PendingPing){true, .result.tag = tag, .address.port = server->invite.port};
            if (!net_ip_parse(server->invite.host, &ping->address.ip)) {
                ping->lookup = lookup_start(&server->invite);
            }
            return true;
        }
    }
    return false;
}

static void take_answers(Pinger *pinger) {
    for (QueryAnswer answer; query_next(pinger->query, &answer);) {
        for (size_t i = 0; i < PINGS_AT_ONCE; i++) {
            PendingPing *ping = &pinger->pings[i];
            if (net_address_equal(ping->address, answer.address)) {
                ping->result.answered = true;
                ping->result.ms = answer.ping_ms;
            }
        }
    }
}

/* False once it is over, one way or the other. */
static bool pursue(Pinger *pinger, PendingPing *ping, Microseconds now) {
    if (ping->lookup) {
        LookupState state = lookup_poll(ping->lookup, &ping->address, &(Error){0});
        if (state != LOOKUP_PENDING) {
            lookup_release(ping->lookup);
            ping->lookup = NULL;
        }
        return state != LOOKUP_FAILED;
    }
    if (ping->result.answered || now < ping->ask_at) {
        return !ping->result.answered;
    }
    if (ping->questions++ == QUESTIONS_MAX) {
        return false;
    }
    query_ask(pinger->query, ping->address);
    ping->ask_at = now + ANSWER_PATIENCE;
    return true;
}

bool pinger_next(Pinger *pinger, PingResult *result) {
    take_answers(pinger);
    for (size_t i = 0; i < PINGS_AT_ONCE; i++) {
        PendingPing *ping = &pinger->pings[i];
        if (ping->is_busy && !pursue(pinger, ping, clock_now())) {
            *result = ping->result;
            *ping = (PendingPing){0};
            return true;
        }
    }
    return false;
}
