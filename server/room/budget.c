#include "server/room/budget.h"

#include "base/fixed.h"
#include "base/tick.h"

/* A tick that is costly only once, such as one that saves the world to a replay, fits in this. */
#define DEBT_ALLOWED MILLISECONDS(100)

/* Many small rooms are a load on the whole server, for which no single one is slowed. */
#define PLAY_ALLOWED_MIN MILLISECONDS(2)

enum {
    AVERAGED_TICKS = 16,
    REST_TICKS_MAX = 2 * TICKS_PER_SECOND, /* well within a client's patience */

    BOTS_AT_ONCE = 32, /* on a round's first tick */
    BOTS_PER_TICK = 8,
    BOTS_KEPT = 8, /* an ordinary room's, whatever they cost */
    BOTS_PER_CHANGE = 32,
    CALM_TICKS = TICKS_PER_SECOND / 2,
};

Budget budget_make(bool measured) {
    return (Budget){.allowance = SECONDS(1) / TICKS_PER_SECOND,
                    .bots_max = measured ? BOTS_AT_ONCE : UINT32_MAX,
                    .bots_per_tick = UINT32_MAX};
}

void budget_begin_round(Budget *budget) {
    if (budget->bots_max != UINT32_MAX) {
        budget->bots_max = max_u32(budget->bots_max, BOTS_AT_ONCE);
        budget->bots_per_tick = BOTS_AT_ONCE;
        budget->reached = false;
    }
}

Microseconds budget_cost(const Budget *budget) {
    return budget->recent / AVERAGED_TICKS;
}

static Microseconds play_allowed(const Budget *budget) {
    return budget->allowance > PLAY_ALLOWED_MIN ? budget->allowance : PLAY_ALLOWED_MIN;
}

bool budget_rests(Budget *budget) {
    bool rests = budget->debt > DEBT_ALLOWED;
    Microseconds paid = play_allowed(budget);
    budget->debt -= budget->debt < paid ? budget->debt : paid;
    return rests;
}

/* The average lags, so the last tick must be over too, or too many would go. */
static bool is_over(const Budget *budget, TickCost cost) {
    return budget_cost(budget) > budget->allowance && cost.all > budget->allowance;
}

static void allow_fewer_bots(Budget *budget, TickCost cost) {
    uint32_t times_over = (uint32_t)(cost.all / (budget->allowance + 1));
    uint32_t going = 1 + cost.bots * min_u32(times_over, BOTS_PER_CHANGE / 4) / BOTS_PER_CHANGE;
    budget->bots_max = max_u32(BOTS_KEPT, cost.bots - min_u32(going, cost.bots));
}

static void allow_more_bots(Budget *budget, TickCost cost) {
    if (!budget->reached) {
        budget->bots_max = max_u32(budget->bots_max, cost.bots + BOTS_PER_TICK);
    } else if (++budget->calm_ticks >= CALM_TICKS) {
        budget->bots_max = max_u32(budget->bots_max, cost.bots + 1 + cost.bots / BOTS_PER_CHANGE);
        budget->calm_ticks = 0;
    }
}

bool budget_charge(Budget *budget, TickCost cost) {
    Microseconds debt_max = DEBT_ALLOWED + REST_TICKS_MAX * play_allowed(budget);
    budget->debt = budget->debt + cost.play < debt_max ? budget->debt + cost.play : debt_max;
    budget->recent = budget->recent - budget_cost(budget) + cost.all;

    /* Between three quarters of the allowance and all of it, the number of bots stands. */
    bool tight = budget_cost(budget) > budget->allowance * 3 / 4;
    bool roomy = !tight && cost.all <= budget->allowance;
    budget->bots_per_tick = roomy ? BOTS_PER_TICK : 1;
    if (is_over(budget, cost)) {
        allow_fewer_bots(budget, cost);
    } else if (roomy && cost.all_seated) {
        allow_more_bots(budget, cost);
    }
    bool holds_back = tight && budget->bots_max < cost.bots_wanted;
    budget->reached |= holds_back;
    return holds_back;
}
