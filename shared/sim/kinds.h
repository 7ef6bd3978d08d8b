/* The words of the game. These numbers go on the wire and into files: append, never renumber. */
#pragma once

#include <stdint.h>

#include "sim/species_table.h"

/* Never 0, and not reused within a world. A snake gets a new one for each life. */
typedef uint32_t EntityId;

/* Whoever sits in a seat, as named by the join command. 0 is nobody. */
typedef uint32_t PlayerId;

/* A place for one snake in a world, from 0 to the `seats` rule less one. */
typedef uint16_t Seat;

enum { SEATS_MAX = 4096, SEAT_NONE = UINT16_MAX };

/* Each mode's constant and name. MODE_HUNT needs a MODE_HUNT_ROW in mode_table.c and a
   MODE_HUNT_MODULE in a file of its own, and so on: the build fails without them. */
#define EACH_MODE(X)                                                                               \
    X(MODE_HUNT, "hunt")                                                                           \
    X(MODE_SURVIVAL, "survival")                                                                   \
    X(MODE_WAVES, "waves")

#define MODE_CONSTANT(id, name) id,
typedef enum Mode { EACH_MODE(MODE_CONSTANT) MODE_COUNT } Mode;

typedef enum Difficulty {
    DIFFICULTY_EASY,
    DIFFICULTY_NORMAL,
    DIFFICULTY_HARD,
    DIFFICULTY_FRENZY,
    DIFFICULTY_COUNT
} Difficulty;

typedef enum Rivals { RIVALS_DEADLY, RIVALS_GHOST, RIVALS_COUNT } Rivals;

/* Whom the empty seats get. */
typedef enum BotSkill {
    BOT_SKILL_MIXED,
    BOT_SKILL_GENTLE,
    BOT_SKILL_FAIR,
    BOT_SKILL_SHARP,
    BOT_SKILL_AUTO,
    BOT_SKILL_COUNT
} BotSkill;

typedef enum RoundPhase { ROUND_PLAYING, ROUND_OVER } RoundPhase;

/* Creatures move by themselves. */
#define CREATURE_CONSTANT(kind, ...) CREATURE_##kind,
typedef enum CreatureKind { EACH_SPECIES(CREATURE_CONSTANT) CREATURE_KIND_COUNT } CreatureKind;

typedef enum CreatureState {
    CREATURE_PAUSE,
    CREATURE_WALK,
    CREATURE_FLEE,
    CREATURE_DAZED,
    CREATURE_STALK,
    CREATURE_SIGNAL,
    CREATURE_RUSH,
    CREATURE_STATE_COUNT
} CreatureState;

/* How prey was caught. Of those that fit, the last applies. */
typedef enum CatchStyle {
    STYLE_NONE, /* under rules that have no styles */
    STYLE_CHASE,
    STYLE_COIL,
    STYLE_CORNER,
    STYLE_STEAL,
    STYLE_PEN,
    STYLE_COUNT
} CatchStyle;

/* Props stay where they appear. */
typedef enum PropKind {
    PROP_ROCK,
    PROP_BUSH,
    PROP_HEADSTONE,
    PROP_MUSHROOM,
    PROP_GRASS,
    PROP_JELLY,
    PROP_BURROW,
    PROP_KIND_COUNT
} PropKind;

typedef enum DeathCause {
    DEATH_NONE,
    DEATH_WALL,
    DEATH_ROCK,
    DEATH_BUSH,
    DEATH_RIVAL,
    DEATH_HUNGER,
    DEATH_MUSHROOM,
    DEATH_CAUSE_COUNT
} DeathCause;

/* What a head that hits this dies of. DEATH_NONE for a prop that neither kills nor blocks. */
DeathCause prop_death_cause(PropKind kind);

/* Each ends with NULL. */
extern const char *const MODE_NAMES[MODE_COUNT + 1];
extern const char *const DIFFICULTY_NAMES[DIFFICULTY_COUNT + 1];
extern const char *const RIVALS_NAMES[RIVALS_COUNT + 1];
extern const char *const BOT_SKILL_NAMES[BOT_SKILL_COUNT + 1];

/* The lower-case words of config files and traces. A value out of range gives "unknown". */
const char *mode_name(Mode mode);
const char *difficulty_name(Difficulty difficulty);
const char *creature_kind_name(CreatureKind kind);
const char *creature_state_name(CreatureState state);
const char *catch_style_name(CatchStyle style);
const char *prop_kind_name(PropKind kind);
const char *death_cause_name(DeathCause cause);
