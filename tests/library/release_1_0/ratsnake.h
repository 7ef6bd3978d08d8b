/* libratsnake: the game's simulation, with no window, network, clock or files.

   The same seed, rules and commands give the same match, bit for bit, on every platform, for as
   long as ratsnake_rules_revision() stays the same. Inside, a world holds integers only. Each
   double that you read is one of them exactly, and each that you pass is rounded to one.

   Lengths are in units. The origin is the arena's centre, x points right and y up. Angles are in
   degrees: 0 is right, and counter-clockwise is positive. 60 ticks make a second.

   Worlds share nothing, so each may be used by a thread of its own.

   Later releases add to the ends of enums and of the structs that the library fills in. That is why
   those functions take `size`: pass sizeof your struct, and a program runs with any newer library.
   They return false, and leave the struct alone, if there is nothing at that seat or index. */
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

/* Such as "1.0.0". */
RATSNAKE_API const char *ratsnake_version(void);

/* Rises whenever the same seed, rules and commands would give another match. */
RATSNAKE_API uint32_t ratsnake_rules_revision(void);

/* Creating. */

/* One round, with every seat empty. `rules` is NULL for the defaults, or changes to them such as
   "mode=survival seats=2", set apart by spaces, commas or line ends. Returns NULL on failure. */
RATSNAKE_API RatsnakeWorld *ratsnake_create(uint64_t seed, const char *rules, RatsnakeError *error);

/* Harmless for NULL. */
RATSNAKE_API void ratsnake_destroy(RatsnakeWorld *world);

/* Stepping. */

enum { RATSNAKE_JOIN, RATSNAKE_LEAVE, RATSNAKE_STEER };

/* One that makes no sense, such as joining a taken seat or steering to NaN, is ignored. */
typedef struct RatsnakeCommand {
    int32_t type;
    int32_t seat;  /* from 0 to the `seats` rule less one */
    double target; /* for RATSNAKE_STEER: the angle to turn to, which holds until the next */
} RatsnakeCommand;

/* Applies the commands in order and advances one tick. False, with nothing changed, only if
   memory runs out. Once the round is over, nothing but the tick changes. */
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
} RatsnakeCreature;

enum {
    RATSNAKE_ROCK,
    RATSNAKE_BUSH,
    RATSNAKE_HEADSTONE,
    RATSNAKE_MUSHROOM,
    RATSNAKE_GRASS,
    RATSNAKE_JELLY
};

typedef struct RatsnakeProp {
    RatsnakePoint position;
    double radius;
    uint32_t id;
    int32_t kind;
    bool announced; /* shown as a warning, and not yet there */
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
    RATSNAKE_EVENT_SIGNAL
};

typedef struct RatsnakeEvent {
    RatsnakePoint position;
    int32_t type;
    int32_t seat;    /* the snake concerned, the winner of a round, or RATSNAKE_NO_SEAT */
    int32_t rival;   /* the seat whose body was hit, or RATSNAKE_NO_SEAT */
    int32_t cause;   /* of a death */
    uint32_t id;     /* of the creature or prop concerned, if there is one */
    uint32_t amount; /* the points gained, or the number of the wave that begins */
} RatsnakeEvent;

/* What happened in the last step. Count up from 0 until it returns false. */
RATSNAKE_API bool ratsnake_event(RatsnakeWorld *world, size_t index, RatsnakeEvent *event,
                                 size_t size);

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
