/* A match that plays itself: a world, and a script or a bot for each snake. It needs only the
   simulation and the bots, so the same code is built for other processors to compare hashes. */
#pragma once

#include "bot/bot.h"
#include "proto/replay/replay.h"
#include "sim/place.h"

typedef struct Turn {
    Tick tick; /* given in the step that leaves this tick */
    Angle target;
} Turn;

typedef struct ScriptedSnake {
    char name[NAME_SIZE];
    PlayerId player; /* only with a saved world: whose snake it is there */
    bool placed;     /* as `def` says; otherwise the game spawns it */
    SnakeDef def;
    Tick join, leave; /* a leave of 0 stands for never */
    bool is_bot;
    BotKind bot;
    int32_t skill;
    Turn *turns; /* by rising tick */
    uint32_t turn_count;
} ScriptedSnake;

typedef struct ScriptedThing {
    char name[NAME_SIZE];
    bool is_prop;
    CreatureDef creature;
    PropDef prop;
    EntityId entity; /* unless 0, the saved world has it already, and only its kind is given */
} ScriptedThing;

/* Somebody comes or goes: any command but COMMAND_STEER. */
typedef struct SeatChange {
    Tick tick;      /* as of a Turn */
    uint32_t snake; /* its place in the script */
    CommandType type;
    uint32_t number; /* the seat to join, or the points to take back */
    uint32_t line;
} SeatChange;

/* A match may go on from a saved world. Its snakes then have their seats from that world and from
   these changes, its ticks are that world's, and no bots fill it up. */
typedef struct SavedStart {
    uint8_t *bytes; /* NULL for a new world */
    size_t size;
    PlayerInfo *players; /* by rising id: every snake's, and whoever else the world mentions */
    SeatChange *changes; /* in the order in which they are given */
    uint32_t player_count, change_count;
} SavedStart;

typedef struct MatchScript {
    WorldDef world; /* bots fill up to its `bots` rule, counting every snake below */
    uint32_t wave;  /* 0 for the usual start */
    ScriptedSnake *snakes;
    ScriptedThing *things;
    uint32_t snake_count, thing_count;
    SavedStart saved;
} MatchScript;

/* Who is in a match and what was placed, both by rising id. */
typedef struct Cast {
    const PlayerInfo *players; /* in a new world, a player's id is its seat plus one */
    const ReplayLabel *labels;
    uint32_t player_count, label_count;

    /* With a saved world, whose players may be called anything: the same, as the script calls
       them. Otherwise NULL. */
    const PlayerInfo *aliases;
} Cast;

/* NULL if there is no such player. */
const PlayerInfo *cast_player(const Cast *cast, PlayerId player);

/* Why a match could not be set up, and the part of its def at fault, if it is one of these. */
typedef struct ScriptRefusal {
    Error error;
    const ScriptedSnake *snake;
    const ScriptedThing *thing;
    const SeatChange *change;
} ScriptRefusal;

/* Whether one of the bots that fill the seats has this name. */
bool scripted_match_has_filler(const MatchScript *def, const char *name);

typedef struct ScriptedMatch ScriptedMatch;

/* `def` must outlast the match. NULL if the world refuses it. */
ScriptedMatch *scripted_match_create(const MatchScript *def, ScriptRefusal *refusal);
void scripted_match_destroy(ScriptedMatch *match);

/* Steers one snake from outside. `steer` is called before each step that finds the snake alive.
   It returns true with a new target, or false to leave the last one in force. */
typedef struct Steerer {
    bool (*steer)(void *context, World *world, Seat seat, Angle *target);
    void *context;
} Steerer;

/* The steerer takes the place of that snake's script or bot, and the cast marks it as a bot.
   Letter case is ignored. False if no snake has the name. */
bool scripted_match_hand_over(ScriptedMatch *match, const char *name, Steerer steerer);

typedef struct Step {
    const Command *commands;
    uint32_t command_count;
    Events events;
} Step;

/* The result lasts until the next step. */
Step scripted_match_step(ScriptedMatch *match);

/* For an owner who steps the world itself: the coming step's commands for the seats from `first`
   on. They have no events, and last until the next call. */
Step scripted_match_plan(ScriptedMatch *match, Seat first);

World *scripted_match_world(const ScriptedMatch *match);
Cast scripted_match_cast(const ScriptedMatch *match);

/* Goes on with another world of the same seats. The old one is then the caller's to destroy. */
World *scripted_match_swap_world(ScriptedMatch *match, World *world);
