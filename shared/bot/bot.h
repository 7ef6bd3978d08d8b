/* Bots: a view in, a target angle out. They use integers only, so their play repeats anywhere. */
#pragma once

#include "base/random.h"
#include "sim/view.h"

/* These numbers go into saved games. */
typedef enum BotKind {
    BOT_CHASER,
    BOT_TRAPPER,
    BOT_CIRCLER,
    BOT_GRIEFER,
    BOT_PENNER,
    BOT_RAIDER,
    BOT_ACE,
    BOT_KIND_COUNT
} BotKind;

enum { BOT_SKILL_MAX = 100, BOT_SAVE_SIZE = 128 };

/* A quarter of a second, which is as late as a beginner's hand. */
enum { BOT_LATE_TICKS_MAX = 15, BOT_PENDING_MAX = 6 };

/* One scale for people and bots, from somebody who has never played to the best of the bots. */
enum { LEVEL_NEW = 12, LEVEL_MAX = 100 };

/* What a hunter is doing about its prey. These numbers go into saved games. */
typedef enum BotPlan { BOT_ROAM, BOT_CHASE, BOT_COIL, BOT_STRIKE, BOT_PEN, BOT_PLAN_COUNT } BotPlan;

/* A target that a late bot has decided on, and not yet given. */
typedef struct PendingTarget {
    uint16_t due; /* the low bits of a tick */
    Angle target;
} PendingTarget;

/* A plain value: it holds no pointers and needs no clean-up. */
typedef struct Bot {
    BotKind kind;
    int32_t skill;      /* from 0 to BOT_SKILL_MAX: how soon it reacts, and how truly it aims */
    int32_t late_ticks; /* between deciding and steering, up to BOT_LATE_TICKS_MAX */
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
    PendingTarget pending[BOT_PENDING_MAX]; /* oldest first */
    uint32_t pending_count;
    Angle given; /* by a late bot */
} Bot;

Bot bot_make(BotKind kind, int32_t skill, uint64_t seed);

/* A trapper whose skill the seed decides. */
Bot bot_make_filler(uint64_t seed);

/* The low levels chase and are late, the middle ones trap, and the high ones pen and raid. */
Bot bot_make_at_level(int32_t level, uint64_t seed);

/* The bot for a seat that no person wants. `level` is that of a person whom it will play with. */
Bot bot_make_opponent(BotSkill skill, int32_t level, uint64_t seed);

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

/* The target that joins any wider circle along its tangent, and then follows it. */
Angle bot_aim_along(const Motion *motion, Pose head, Vec centre, Fixed radius, bool clockwise);

const char *bot_kind_name(BotKind kind);

/* A bot's whole memory, field by field, for saved games. Loading is false for insane bytes. */
void bot_save(const Bot *bot, uint8_t bytes[BOT_SAVE_SIZE]);
bool bot_load(Bot *bot, const uint8_t bytes[BOT_SAVE_SIZE]);
