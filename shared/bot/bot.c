#include "bot/bot.h"

#include <string.h>

#include "base/check.h"
#include "bot/plans.h"

enum {
    QUICKEST_REACTION_TICKS = 3,
    SLOWEST_REACTION_TICKS = 12,
    LAPSE_ODDS = 4,
    /* Between two thoughts. At normal pace the way that feels safe lasts just this long. */
    LONGEST_GAP_TICKS = 28,
    WORST_AIM_ERROR = ANGLE_FULL / 16,
    FILLER_SKILL_MIN = 30,
    /* Automatic opponents are within this many levels of a person. */
    LEVEL_SPREAD = 20,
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
    [BOT_PENNER] = {"penner", plan_penner},
    [BOT_RAIDER] = {"raider", plan_raider},
    [BOT_ACE] = {"ace", plan_ace},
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

Bot bot_make_at_level(int32_t level, uint64_t seed) {
    static const struct {
        int32_t from_level;
        BotKind kind;
        int32_t skill, late_ticks;
    } RUNGS[] = {
        {0, BOT_CHASER, 10, BOT_LATE_TICKS_MAX},
        {27, BOT_TRAPPER, 20, 9},
        {35, BOT_TRAPPER, 30, 4},
        {50, BOT_TRAPPER, 50, 0},
        {60, BOT_PENNER, 50, 0},
        {75, BOT_ACE, 75, 0},
    };
    level = clamp_i32(level, 0, LEVEL_MAX);
    size_t rung = COUNT_OF(RUNGS) - 1;
    while (level < RUNGS[rung].from_level) {
        rung--;
    }
    Bot bot = bot_make(RUNGS[rung].kind, RUNGS[rung].skill + level - RUNGS[rung].from_level, seed);
    bot.late_ticks = RUNGS[rung].late_ticks;
    return bot;
}

Bot bot_make_opponent(BotSkill skill, int32_t level, uint64_t seed) {
    if (skill == BOT_SKILL_MIXED) {
        return bot_make_filler(seed);
    }
    const int32_t levels[BOT_SKILL_COUNT][2] = {
        [BOT_SKILL_GENTLE] = {0, 34},
        [BOT_SKILL_FAIR] = {35, 74},
        [BOT_SKILL_SHARP] = {75, LEVEL_MAX},
        [BOT_SKILL_AUTO] = {level - LEVEL_SPREAD, level + LEVEL_SPREAD},
    };
    Random random = random_seeded(seed, SKILL_STREAM);
    return bot_make_at_level(random_between(&random, levels[skill][0], levels[skill][1]), seed);
}

static int32_t by_skill(const Bot *bot, int32_t worst, int32_t best) {
    return worst + (best - worst) * bot->skill / BOT_SKILL_MAX;
}

static int32_t reaction_ticks(const Bot *bot) {
    return by_skill(bot, SLOWEST_REACTION_TICKS, QUICKEST_REACTION_TICKS);
}

static bool is_due_to_think(const Bot *bot, Tick tick) {
    int32_t waited = tick_since(tick, bot->thought_at);
    return !bot->has_thought || waited < 0 || waited >= reaction_ticks(bot) + bot->lapse_ticks;
}

static bool is_due_to_steer(const Bot *bot, Tick tick) {
    uint16_t ticks_left = (uint16_t)(bot->pending[0].due - tick);
    return bot->pending_count > 0 && (ticks_left == 0 || ticks_left > BOT_LATE_TICKS_MAX);
}

bool bot_wants_view(const Bot *bot, Tick tick) {
    return is_due_to_think(bot, tick) || is_due_to_steer(bot, tick);
}

static void keep_time(Bot *bot, Tick tick) {
    int32_t passed = clamp_i32(tick_since(tick, bot->thought_at), 0, TICKS_PER_SECOND);
    bot->plan_ticks = min_i32(bot->plan_ticks + passed, BOT_TIMER_MAX);
    bot->prey_ticks = min_i32(bot->prey_ticks + passed, BOT_TIMER_MAX);
    bot->thought_at = tick;
    bot->has_thought = true;
    bot->lapse_ticks = 0;
}

static void begin_life(Bot *bot, const ViewSelf *self) {
    bot->life = self->snake;
    bot->pending_count = 0;
    bot->given = bot->late_ticks > 0 ? self->head.angle : 0;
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

static void think(Bot *bot, const Rules *rules, const View *view) {
    keep_time(bot, view->tick);
    if (view->self.snake == 0) {
        return;
    }
    if (view->self.snake != bot->life) {
        begin_life(bot, &view->self);
    }
    drift_aim(bot);
    Sight sight = sight_make(rules, view);
    SteeringWish wish = KINDS[bot->kind].plan(bot, &sight);
    wish.heading = angle_add(wish.heading, bot->aim_error);
    /* It cannot change its mind before its next thought. */
    wish.distance = max_i32(wish.distance, 2 * reaction_ticks(bot) * sight.motion.step);
    bot->target = avoid_hazards(&sight, wish);
    bot->lapse_ticks = draw_lapse(bot, &sight);
    if (bot->late_ticks > 0 && bot->pending_count < BOT_PENDING_MAX) {
        bot->pending[bot->pending_count++] =
            (PendingTarget){(uint16_t)(view->tick + (Tick)bot->late_ticks), bot->target};
    }
}

Angle bot_steer(Bot *bot, const Rules *rules, const View *view) {
    while (is_due_to_steer(bot, view->tick)) {
        bot->given = bot->pending[0].target;
        memmove(bot->pending, bot->pending + 1, --bot->pending_count * sizeof *bot->pending);
    }
    if (is_due_to_think(bot, view->tick) ||
        (bot->late_ticks > 0 && view->self.snake != bot->life)) {
        think(bot, rules, view);
    }
    return bot->late_ticks > 0 ? bot->given : bot->target;
}

const char *bot_kind_name(BotKind kind) {
    return (unsigned)kind < BOT_KIND_COUNT ? KINDS[kind].name : "unknown";
}
