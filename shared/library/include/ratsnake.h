/* libratsnake: the game's simulation and its bots, with no window, network, clock or files.

   The same seed, rules and commands give the same match, bit for bit, on every platform, for as
   long as their edition's revision stays the same. Inside, a world holds integers only. Each
   double that you read is one of them exactly, and each that you pass is rounded to one.

   Lengths are in units. The origin is the arena's centre, x points right and y up. Angles are in
   degrees: 0 is right, and counter-clockwise is positive. 60 ticks make a second.

   Worlds share nothing, so each may be used by a thread of its own.

   NULL will do for any `error`, for `rules`, and for an array whose `count`, `capacity` or `size`
   is 0. Given any other NULL, or a seat that is out of range, a function changes nothing and
   returns false, 0, NULL or NaN. Those that take an `error` say why.

   Later releases add to the ends of enums and of the structs that the library fills in. That is why
   those functions take `size`: pass sizeof your struct, and a program runs with any newer library.
   They return false, and leave the struct alone, if there is nothing at that seat or index.

   What release 1.0 lacks is marked "Since 1.1". In a struct or an enum, that goes for everything
   from the mark on. Edition 2 of the rules needs 1.1 too. */
#ifndef RATSNAKE_H
#define RATSNAKE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#if defined(__GNUC__)
#define RATSNAKE_API __attribute__((visibility("default")))
#else
#define RATSNAKE_API
#endif

#ifdef __cplusplus
extern "C" {
#endif

enum { RATSNAKE_TICKS_PER_SECOND = 60, RATSNAKE_NO_SEAT = -1 };

typedef struct RatsnakeWorld RatsnakeWorld;

/* Why a call failed, as a sentence. Wherever one is asked for, NULL will do. */
typedef struct RatsnakeError {
    char text[512];
} RatsnakeError;

/* Such as "1.1.0". */
RATSNAKE_API const char *ratsnake_version(void);

/* The revision of edition 1. An edition's revision rises whenever the same seed, rules and commands
   would give another match. */
RATSNAKE_API uint32_t ratsnake_rules_revision(void);

/* The revision of any edition, or 0 for one that this library lacks. Since 1.1. */
RATSNAKE_API uint32_t ratsnake_edition_revision(uint32_t edition);

/* Creating. */

/* One round, with every seat empty. `rules` is NULL for the defaults, or changes to them such as
   "edition=2 mode=survival seats=2", set apart by spaces, commas or line ends. The defaults are
   those of edition 1, unless the text names another. Returns NULL on failure. */
RATSNAKE_API RatsnakeWorld *ratsnake_create(uint64_t seed, const char *rules, RatsnakeError *error);

/* A world that goes on exactly as this one would, and shares nothing with it: step it to look
   ahead, or keep it to roll back. Far cheaper than a save and a load. It only reads `world`, so
   several threads may copy the same one at once. Returns NULL on failure. Since 1.1. */
RATSNAKE_API RatsnakeWorld *ratsnake_copy(const RatsnakeWorld *world, RatsnakeError *error);

/* Does nothing for NULL, or for a view. */
RATSNAKE_API void ratsnake_destroy(RatsnakeWorld *world);

/* Stepping. */

enum { RATSNAKE_JOIN, RATSNAKE_LEAVE, RATSNAKE_STEER };

/* One that makes no sense, such as joining a taken seat or steering to NaN, is ignored. */
typedef struct RatsnakeCommand {
    int32_t type;
    int32_t seat;  /* from 0 to the `seats` rule less one */
    double target; /* for RATSNAKE_STEER: the angle to turn to, which holds until the next */
} RatsnakeCommand;

/* Applies the commands in order, then spawns the snakes that are due, and advances one tick. Only a
   living snake can be steered, so a steer in the same step as its join, or while it is dead, is
   dropped: steer again after its RATSNAKE_EVENT_SPAWN.

   False, with nothing changed, for a view or if memory runs out. Once the round is over, nothing
   but the tick changes. */
RATSNAKE_API bool ratsnake_step(RatsnakeWorld *world, const RatsnakeCommand *commands,
                                size_t count);

/* Looking, which never changes what happens next. */

typedef struct RatsnakePoint {
    double x, y;
} RatsnakePoint;

typedef struct RatsnakeRound {
    uint32_t tick;
    int32_t seats;
    double arena_width, arena_height;
    bool arena_wraps;
    bool over;
    uint32_t wave, lives; /* 0 outside Waves */

    /* Since 1.1. */
    uint32_t elapsed_ticks; /* stops when the round is over */
    uint32_t limit_ticks;   /* 0 in a mode with no clock */

    /* These too are 0 outside Waves. */
    uint32_t quota, quota_eaten; /* the catches that end this wave, and those made so far */
    uint32_t combo;              /* the score multiplier */
    bool night;
} RatsnakeRound;

enum {
    RATSNAKE_CAUSE_NONE,
    RATSNAKE_CAUSE_WALL,
    RATSNAKE_CAUSE_ROCK,
    RATSNAKE_CAUSE_BUSH,
    RATSNAKE_CAUSE_RIVAL,
    RATSNAKE_CAUSE_HUNGER,
    RATSNAKE_CAUSE_MUSHROOM
};

/* A dead snake keeps the values that it died with. */
typedef struct RatsnakeSnake {
    RatsnakePoint head;
    double angle, target;
    double length;
    double hunger; /* from 1, full, to 0 */
    uint32_t score;
    bool alive;
    bool shielded;

    /* Since 1.1. */
    RatsnakePoint velocity; /* in units a second; 0 while dead, and once the round is over */
    double tier;            /* rises with its length, and its prey is faster for it */

    /* Its seat's record, over all its lives. */
    uint32_t meals, deaths;
    int32_t cause;                     /* of the last death */
    uint32_t pens, best_pen, bounties; /* 0 in edition 1; the best pen is the most prey in one */
} RatsnakeSnake;

enum { RATSNAKE_MOUSE, RATSNAKE_VOLE, RATSNAKE_TOAD, RATSNAKE_WEASEL };

enum {
    RATSNAKE_PAUSE,
    RATSNAKE_WALK,
    RATSNAKE_FLEE,
    RATSNAKE_DAZED,
    RATSNAKE_STALK,
    RATSNAKE_SIGNAL,
    RATSNAKE_RUSH
};

typedef struct RatsnakeCreature {
    RatsnakePoint position;
    double speed, run_speed; /* walking and fleeing, in units a second at normal pace */
    uint32_t id;             /* never 0, and not used again in this world */
    int32_t kind, state;

    /* Since 1.1. */
    RatsnakePoint velocity; /* over the last tick, in units a second */
    bool prize, penned;     /* the best of a litter, and inside a pen; false in edition 1 */

    /* Only for prey, and hidden from a view. The first five are drawn when it is born. */
    double run_multiplier;
    double awareness;             /* it flees from a head this near */
    double awareness_drop;        /* and calms down once the head is this many times as far */
    double walk_time, pause_time; /* in seconds at normal pace */
    double tier;
    int32_t owner; /* the seat that it spawned for, or RATSNAKE_NO_SEAT */

    /* Only for a weasel, and hidden from a view. */
    uint32_t pack;
    int32_t quarry; /* the seat that it hunts, or RATSNAKE_NO_SEAT */
    double spot;    /* where it means to bite: how far ahead of the tail's tip */
} RatsnakeCreature;

enum {
    RATSNAKE_ROCK,
    RATSNAKE_BUSH,
    RATSNAKE_HEADSTONE,
    RATSNAKE_MUSHROOM,
    RATSNAKE_GRASS,
    RATSNAKE_JELLY,
    RATSNAKE_BURROW /* since 1.1 */
};

typedef struct RatsnakeProp {
    RatsnakePoint position;
    double radius;
    uint32_t id;
    int32_t kind;
    bool announced; /* shown as a warning, and not yet there */

    /* Since 1.1. */
    int32_t seat;  /* whose headstone, until they leave; or else RATSNAKE_NO_SEAT */
    int32_t cause; /* of a headstone's death */
} RatsnakeProp;

RATSNAKE_API void ratsnake_round(RatsnakeWorld *world, RatsnakeRound *round, size_t size);
RATSNAKE_API bool ratsnake_snake(RatsnakeWorld *world, int32_t seat, RatsnakeSnake *snake,
                                 size_t size);

/* Count up from 0 until they return false. The oldest come first. */
RATSNAKE_API bool ratsnake_creature(RatsnakeWorld *world, size_t index, RatsnakeCreature *creature,
                                    size_t size);
RATSNAKE_API bool ratsnake_prop(RatsnakeWorld *world, size_t index, RatsnakeProp *prop,
                                size_t size);

/* A living snake's body as a line from its head to the tip of its tail. Returns how many points
   that has, or 0 if there is no such snake, and writes the first `capacity` of them. */
RATSNAKE_API size_t ratsnake_body(RatsnakeWorld *world, int32_t seat, RatsnakePoint *points,
                                  size_t capacity);

/* The shortest way between two points, across the edge if the arena wraps. These repeat on every
   platform, which atan2() and hypot() do not, so use them in a bot that has to. */
RATSNAKE_API double ratsnake_direction(RatsnakeWorld *world, RatsnakePoint from, RatsnakePoint to);
RATSNAKE_API double ratsnake_distance(RatsnakeWorld *world, RatsnakePoint from, RatsnakePoint to);

/* Events. */

enum {
    RATSNAKE_EVENT_SPAWN,
    RATSNAKE_EVENT_EAT,
    RATSNAKE_EVENT_ESCAPE,
    RATSNAKE_EVENT_DEATH,
    RATSNAKE_EVENT_STARTLE,
    RATSNAKE_EVENT_OBSTACLE,
    RATSNAKE_EVENT_ROUND_OVER,
    RATSNAKE_EVENT_WAVE,
    RATSNAKE_EVENT_JELLY,
    RATSNAKE_EVENT_TAIL_BITTEN,
    RATSNAKE_EVENT_SIGNAL,

    /* Since 1.1. */
    RATSNAKE_EVENT_PEN,
    RATSNAKE_EVENT_BOUNTY,
    RATSNAKE_EVENT_NEST /* a burrow is announced */
};

/* Since 1.1. */
enum {
    RATSNAKE_STYLE_NONE, /* in edition 1 */
    RATSNAKE_STYLE_CHASE,
    RATSNAKE_STYLE_COIL,
    RATSNAKE_STYLE_CORNER,
    RATSNAKE_STYLE_STEAL,
    RATSNAKE_STYLE_PEN
};

typedef struct RatsnakeEvent {
    RatsnakePoint position;
    int32_t type;
    int32_t seat;    /* the snake concerned, the winner of a round, or RATSNAKE_NO_SEAT */
    int32_t rival;   /* whose body was hit, whom a bounty was on, or RATSNAKE_NO_SEAT */
    int32_t cause;   /* of a death */
    uint32_t id;     /* of the creature or prop concerned, if there is one */
    uint32_t amount; /* the points gained, the prey penned or due, or the wave that begins */
    int32_t style;   /* of a meal; since 1.1 */
} RatsnakeEvent;

/* What happened in the last step. Count up from 0 until it returns false. */
RATSNAKE_API bool ratsnake_event(RatsnakeWorld *world, size_t index, RatsnakeEvent *event,
                                 size_t size);

/* Views. */

/* The world as one seat's player sees it, on a screen of 1600 by 1000 units centred on their head.
   Pass it in place of the world to the functions that look, measure and list events, or to that
   seat's bot. It cannot be stepped, copied, hashed or saved, and gives no other seat's view.

   It has the round, the seat's own snake, and the creatures, props and events on the screen. It
   also has burrows within 1200 units, and events about the seat or the whole round. A rival is
   there, whole, while any part of it is on the screen, with only its head, angle, velocity, length,
   score, `alive` and `shielded`. What is hidden reads as 0 or RATSNAKE_NO_SEAT. An empty seat sees
   only the round.

   The view belongs to the world: it follows each step, needs the same thread, and lasts until the
   world is destroyed. Returns NULL on failure. Since 1.1. */
RATSNAKE_API RatsnakeWorld *ratsnake_view(RatsnakeWorld *world, int32_t seat, RatsnakeError *error);

/* The built-in bots. They know only what their seat's view holds, and play the same everywhere. */

/* A bot and all that it remembers. It needs no clean-up, and assigning it makes a copy that plays
   on alike. The bytes are the same on every platform, so they can be kept beside a save. */
typedef struct RatsnakeBot {
    uint8_t bytes[256];
} RatsnakeBot;

/* `kind` is "chaser", "trapper", "circler", "griefer", "penner", "raider" or "ace". `skill`, from 0
   to 100, is how soon it reacts and how truly it aims. Give each bot a seed of its own. Since 1.1.
 */
RATSNAKE_API bool ratsnake_bot_init(RatsnakeBot *bot, const char *kind, int32_t skill,
                                    uint64_t seed, RatsnakeError *error);

/* Writes the bot's RATSNAKE_STEER for that seat, to pass to the next step. Ask before every step,
   with a bot for each seat. Until the bot next decides, or while it has no snake, the command
   changes nothing. Joining the seat is up to you. Since 1.1. */
RATSNAKE_API bool ratsnake_bot_steer(RatsnakeBot *bot, RatsnakeWorld *world, int32_t seat,
                                     RatsnakeCommand *command, RatsnakeError *error);

/* Hashing, saving and loading. */

/* Covers all that a save holds. Compare it after each step to notice a desync at once. */
RATSNAKE_API uint64_t ratsnake_hash(RatsnakeWorld *world);

/* Returns the size of the save, and writes it only if that fits `capacity`. The bytes are the same
   on every platform, and later releases load them. They have no checksum. */
RATSNAKE_API size_t ratsnake_save(RatsnakeWorld *world, void *bytes, size_t capacity);

/* A world that goes on exactly as the saved one would, or NULL if the bytes are no sane save. */
RATSNAKE_API RatsnakeWorld *ratsnake_load(const void *bytes, size_t size, RatsnakeError *error);

#ifdef __cplusplus
}
#endif

#endif
