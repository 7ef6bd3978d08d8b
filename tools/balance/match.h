/* A world whose snakes are all steered by bots, each seeing only its own screen. */
#pragma once

#include "bot/bot.h"
#include "sim/world.h"

enum { MATCH_SEATS = 16 };

typedef struct BotMatch {
    World *world;
    Random random; /* for whatever the study draws, apart from the world's own draws */
    Bot bots[MATCH_SEATS];
    bool taken[MATCH_SEATS], steered[MATCH_SEATS];
    bool seats_change; /* in the next step */
    PlayerId last_player;
    /* A step's worth: a seat may be left, taken and steered. */
    Command commands[3 * MATCH_SEATS];
    uint32_t command_count;
} BotMatch;

/* The rules must pass rules_check and have at most MATCH_SEATS seats. */
BotMatch match_open(const WorldDef *def);
void match_close(BotMatch *match);

/* A bot joins with the next step, in place of whoever sat there. */
void match_join(BotMatch *match, Seat seat, BotKind kind, int32_t skill);

/* The same for a bot that the caller has made. */
void match_join_bot(BotMatch *match, Seat seat, Bot bot);

/* Gives a bot a snake that is in the world already. */
void match_take_over(BotMatch *match, Seat seat, BotKind kind, int32_t skill);

/* A skill such as the bots in a server's empty seats have. */
int32_t match_draw_skill(BotMatch *match);

/* Steers a snake in the next step, in place of its bot. */
void match_steer(BotMatch *match, Seat seat, Angle target);

Events match_step(BotMatch *match);

bool match_is_over(const BotMatch *match);
