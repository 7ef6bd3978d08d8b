/* A bout is a match that plays itself: a world, and a script or a bot for each snake. It needs only
   the simulation and the bots, so the same code is built for other processors to compare hashes. */
#pragma once

#include "bot/bot.h"
#include "proto/replay/replay.h"
#include "sim/place.h"

typedef struct Turn {
    Tick tick; /* given in the step that leaves this tick */
    Angle target;
} Turn;

typedef struct BoutSnake {
    char name[NAME_SIZE];
    bool placed; /* as `def` says; otherwise the game spawns it */
    SnakeDef def;
    Tick join, leave; /* a leave of 0 stands for never */
    bool is_bot;
    BotKind bot;
    int32_t skill;
    Turn *turns; /* by rising tick */
    uint32_t turn_count;
} BoutSnake;

typedef struct BoutThing {
    char name[NAME_SIZE];
    bool is_prop;
    CreatureDef creature;
    PropDef prop;
} BoutThing;

typedef struct BoutDef {
    WorldDef world; /* bots fill up to its `bots` rule, counting every snake below */
    uint32_t wave;  /* 0 for the usual start */
    BoutSnake *snakes;
    BoutThing *things;
    uint32_t snake_count, thing_count;
} BoutDef;

/* Who is in a match, by seat, and what was placed. */
typedef struct Cast {
    const PlayerInfo *players; /* a player's id is its seat plus one */
    const ReplayLabel *labels;
    uint32_t player_count, label_count;
} Cast;

/* Why a match could not be set up, and the part of its def at fault, if it is one of these. */
typedef struct Refusal {
    Error error;
    const BoutSnake *snake;
    const BoutThing *thing;
} Refusal;

/* Whether one of the bots that fill the seats has this name. */
bool bout_has_filler(const BoutDef *def, const char *name);

typedef struct Bout Bout;

/* `def` must outlast the match. NULL if the world refuses it. */
Bout *bout_create(const BoutDef *def, Refusal *refusal);
void bout_destroy(Bout *bout);

typedef struct Step {
    const Command *commands;
    uint32_t command_count;
    Events events;
} Step;

/* The result lasts until the next step. */
Step bout_step(Bout *bout);

World *bout_world(const Bout *bout);
Cast bout_cast(const Bout *bout);

/* Goes on with another world of the same seats. The old one is then the caller's to destroy. */
World *bout_swap_world(Bout *bout, World *world);
