#include "bot/bot.h"

#include "bot/plans.h"

enum {
    QUICKEST_REACTION_TICKS = 3,
    SLOWEST_REACTION_TICKS = 12,
    LAPSE_ODDS = 4,
    /* Between two thoughts. At normal pace the way that feels safe lasts just this long. */
    LONGEST_GAP_TICKS = 28,
    WORST_AIM_ERROR = ANGLE_FULL / 16,
    FILLER_SKILL_MIN = 30,
    /* Bots draw from streams of their own, so they may share a seed with the world. */
    PLAY_STREAM = 0xB07,
    SKILL_STREAM = 0xB08,
};

static const struct {
    const char *name;
    SteeringWish (*plan)(Bot *bot, const Sight *sight);
} KINDS[BOT_KIND_COUNT] = {
    [BOT_CHASER] = {"chaser", plan_chaser},
    [BOT_TRAPPER] = {"trapper", plan_trapper},
    [BOT_CIRCLER] = {"circler", plan_circler},
    [BOT_GRIEFER] = {"griefer", plan_griefer},
};

Bot bot_make(BotKind kind, int32_t skill, uint64_t seed) {
    return (Bot){
        .kind = kind,
        .skill = clamp_i32(skill, 0, BOT_SKILL_MAX),
        .random = random_seeded(seed, PLAY_STREAM),
    };
}

Bot bot_make_filler(uint64_t seed) {
    Random random = random_seeded(seed, SKILL_STREAM);
    return bot_make(BOT_TRAPPER, random_between(&random, FILLER_SKILL_MIN, BOT_SKILL_MAX), seed);
}

static int32_t by_skill(const Bot *bot, int32_t worst, int32_t best) {
    return worst + (best - worst) * bot->skill / BOT_SKILL_MAX;
}

static int32_t reaction_ticks(const Bot *bot) {
    return by_skill(bot, SLOWEST_REACTION_TICKS, QUICKEST_REACTION_TICKS);
}

bool bot_wants_view(const Bot *bot, Tick tick) {
    int32_t waited = tick_since(tick, bot->thought_at);
    return !bot->has_thought || waited < 0 || waited >= reaction_ticks(bot) + bot->lapse_ticks;
}

static void keep_time(Bot *bot, Tick tick) {
    int32_t passed = clamp_i32(tick_since(tick, bot->thought_at), 0, TICKS_PER_SECOND);
    bot->plan_ticks = min_i32(bot->plan_ticks + passed, BOT_TIMER_MAX);
    bot->prey_ticks = min_i32(bot->prey_ticks + passed, BOT_TIMER_MAX);
    bot->thought_at = tick;
    bot->has_thought = true;
    bot->lapse_ticks = 0;
}

static void begin_life(Bot *bot, EntityId life) {
    bot->life = life;
    bot->plan = BOT_ROAM;
    bot->plan_ticks = 0;
    bot->prey = 0;
    bot->clockwise = random_below(&bot->random, 2) == 0;
}

/* The error drifts rather than jumps, so an unskilled snake weaves and does not tremble. */
static void drift_aim(Bot *bot) {
    int32_t worst = by_skill(bot, WORST_AIM_ERROR, 0);
    int32_t drift = random_between(&bot->random, -worst / 3, worst / 3);
    bot->aim_error = clamp_i32(bot->aim_error * 7 / 8 + drift, -worst, worst);
}

/* Like a person, a bot that feels safe is now and then slow to look again. What feels safe is a
 * distance and a lapse is a time, which is why a faster pace is harder for it. */
static int32_t draw_lapse(Bot *bot, const Sight *sight) {
    if (random_below(&bot->random, LAPSE_ODDS) != 0 || !avoid_feels_safe(sight, bot->target)) {
        return 0;
    }
    return random_between(&bot->random, 0, LONGEST_GAP_TICKS - reaction_ticks(bot));
}

Angle bot_steer(Bot *bot, const Rules *rules, const View *view) {
    if (!bot_wants_view(bot, view->tick)) {
        return bot->target;
    }
    keep_time(bot, view->tick);
    if (view->self.snake == 0) {
        return bot->target;
    }
    if (view->self.snake != bot->life) {
        begin_life(bot, view->self.snake);
    }
    drift_aim(bot);
    Sight sight = sight_make(rules, view);
    SteeringWish wish = KINDS[bot->kind].plan(bot, &sight);
    wish.heading = angle_add(wish.heading, bot->aim_error);
    /* It cannot change its mind before its next thought. */
    wish.distance = max_i32(wish.distance, 2 * reaction_ticks(bot) * sight.motion.step);
    bot->target = avoid_hazards(&sight, wish);
    bot->lapse_ticks = draw_lapse(bot, &sight);
    return bot->target;
}

const char *bot_kind_name(BotKind kind) {
    return (unsigned)kind < BOT_KIND_COUNT ? KINDS[kind].name : "unknown";
}
