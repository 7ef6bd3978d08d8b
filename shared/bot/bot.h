/* Bots: a view in, a target angle out. They use integers only, so their play repeats anywhere. */
#pragma once

#include "base/random.h"
#include "sim/view.h"

typedef enum BotKind { BOT_CHASER, BOT_TRAPPER, BOT_CIRCLER, BOT_GRIEFER, BOT_KIND_COUNT } BotKind;

enum { BOT_SKILL_MAX = 100, BOT_SAVE_SIZE = 128 };

/* What a hunter is doing about its prey. These numbers go into saved games. */
typedef enum BotPlan { BOT_ROAM, BOT_CHASE, BOT_COIL, BOT_STRIKE, BOT_PLAN_COUNT } BotPlan;

/* A plain value: it holds no pointers and needs no clean-up. */
typedef struct Bot {
    BotKind kind;
    int32_t skill; /* from 0 to BOT_SKILL_MAX: how soon it reacts, and how truly it aims */
    Random random;

    /* Its memory, which is no business of callers. */
    bool has_thought;
    Tick thought_at;
    int32_t lapse_ticks; /* by which the next thought is late */
    Angle target;
    int32_t aim_error;
    EntityId life; /* the snake that the rest is about */
    BotPlan plan;
    int32_t plan_ticks;
    EntityId prey;
    int32_t prey_ticks;
    EntityId given_up; /* the last prey that proved too hard */
    bool clockwise;
    Vec waypoint;
} Bot;

Bot bot_make(BotKind kind, int32_t skill, uint64_t seed);

/* The bot for a seat that no person wants: a trapper whose skill the seed decides. */
Bot bot_make_filler(uint64_t seed);

/* False while the bot would only repeat its last answer, so that callers can skip making a view. */
bool bot_wants_view(const Bot *bot, Tick tick);

/* May be called at any rate: a bot keeps time by the view's tick. */
Angle bot_steer(Bot *bot, const Rules *rules, const View *view);

/* Keeps to `wanted` unless that leads into a hazard. It never hunts. */
Angle bot_avoid_hazards(const Rules *rules, const View *view, Angle wanted);

/* The target that takes a head to a point by the shortest way, even inside its turning circle.
 * Asked again after the head has arrived, it gives tight loops through that point. */
Angle bot_aim_at(const Motion *motion, Pose head, Vec destination);

/* The target that settles a head on its tightest steady circle with that point in the middle. */
Angle bot_aim_around(const Motion *motion, Pose head, Vec centre);

const char *bot_kind_name(BotKind kind);

/* A bot's whole memory, field by field, for saved games. Loading is false for insane bytes. */
void bot_save(const Bot *bot, uint8_t bytes[BOT_SAVE_SIZE]);
bool bot_load(Bot *bot, const uint8_t bytes[BOT_SAVE_SIZE]);
