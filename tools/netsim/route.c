#include "tools/netsim/route.h"

#include <math.h>

enum { STALL_GAP_MIN_MS = 2000, STALL_GAP_MAX_MS = 8000 };

static double draw_share(NetRoute *route) {
    return (double)(random_u64(&route->random) >> 11) / 0x1p53;
}

static Microseconds draw_stall_gap(NetRoute *route) {
    return MILLISECONDS(random_between(&route->random, STALL_GAP_MIN_MS, STALL_GAP_MAX_MS));
}

NetRoute route_make(uint64_t seed, Microseconds now) {
    NetRoute route = {.random = random_seeded(seed, 0)};
    route.stall_begins = now + draw_stall_gap(&route);
    return route;
}

/* Two states, with odds that give both the loss and the length of its bursts. */
static bool is_lost(NetRoute *route, const Conditions *conditions) {
    double chance = conditions->loss;
    if (conditions->burst > 1 && chance > 0 && chance < 1) {
        double recovery = fmin(1 / conditions->burst, (1 - chance) / chance);
        chance = route->losing ? 1 - recovery : recovery * chance / (1 - chance);
    }
    route->losing = draw_share(route) < chance;
    return route->losing;
}

static Microseconds departure(NetRoute *route, const Conditions *conditions, Microseconds now) {
    Microseconds stall = (Microseconds)(conditions->stall_ms * 1000);
    while (now >= route->stall_begins + stall) {
        route->stall_begins += stall + draw_stall_gap(route);
    }
    return now >= route->stall_begins ? route->stall_begins + stall : now;
}

bool route_carry(NetRoute *route, const Conditions *conditions, Microseconds now,
                 Microseconds *arrival) {
    if (is_lost(route, conditions) || conditions->cut) {
        return false;
    }
    double delay_ms = conditions->rtt_ms / 2 + (2 * draw_share(route) - 1) * conditions->jitter_ms;
    *arrival = departure(route, conditions, now) + (Microseconds)(fmax(delay_ms, 0) * 1000);
    return true;
}
