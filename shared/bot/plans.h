/* What each kind of bot wants. None of these looks out for hazards. */
#pragma once

#include "bot/avoid.h"
#include "bot/bot.h"

/* A bot's timers stop here, long after any patience has run out. */
enum { BOT_TIMER_MAX = 3600 * TICKS_PER_SECOND };

/* Strolls about the field until there is something to do. */
SteeringWish plan_roam(Bot *bot, const Sight *sight);

/* Runs straight at the nearest mouse. */
SteeringWish plan_chaser(Bot *bot, const Sight *sight);

/* Runs down what it can outrun, and coils around the rest. */
SteeringWish plan_trapper(Bot *bot, const Sight *sight);

/* A trapper that closes a loop round prey or a burrow where its body is long enough. */
SteeringWish plan_penner(Bot *bot, const Sight *sight);

/* A trapper, and a penner, that cut across a rival's path when a bounty is on offer. */
SteeringWish plan_raider(Bot *bot, const Sight *sight);
SteeringWish plan_ace(Bot *bot, const Sight *sight);

SteeringWish plan_circler(Bot *bot, const Sight *sight);

/* Scares away the mice of the nearest rival and cuts across its path. Hunts only to stay alive. */
SteeringWish plan_griefer(Bot *bot, const Sight *sight);

static inline void plan_begin(Bot *bot, BotPlan plan) {
    if (bot->plan != plan) {
        bot->plan = plan;
        bot->plan_ticks = 0;
    }
}

/* How far a snake has gone in that many ticks. Patience is a distance, so it suits every pace. */
static inline int64_t plan_travelled(const Sight *sight, int32_t ticks) {
    return (int64_t)ticks * sight->motion.step;
}
