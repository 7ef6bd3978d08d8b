/* Sets a scene by hand, between steps. All that is placed is in the world's save and its hash.
 * Each function refuses a bad value with an error that names it, and then changes nothing. */
#pragma once

#include "sim/world.h"

/* A snake that starts unshielded, heading for its own angle, with its body straight behind it. */
typedef struct SnakeDef {
    Pose head;    /* inside the arena; the body may stick out */
    Fixed length; /* up to max_length; 0 for start_length */
    Fixed hunger; /* up to 1; 0 for a full bar */
} SnakeDef;

/* What every creature draws for itself. */
typedef struct Traits {
    Fixed speed;
    Fixed run_multiplier;
    Fixed awareness;
    Fixed awareness_drop;
    Fixed walk_time;
    Fixed pause_time;
} Traits;

enum {
    TRAIT_DRAWN = INT32_MIN,
    /* The most awareness: further than any two points of an arena are apart, yet safe to add to a
     * coordinate. */
    NOTICE_LIMIT = FIXED(100000),
    /* The most of a multiplier or a time. */
    TRAIT_LIMIT = FIXED(500000)
};

/* A creature that starts at the beginning of a pause, belongs to no snake, and never strays.
 * A weasel starts alone, and has no use for traits. */
typedef struct CreatureDef {
    CreatureKind kind;
    Vec position;
    Traits traits; /* each a value, also far outside the rules' range, or TRAIT_DRAWN */
} CreatureDef;

/* A prop that is there from the start. Jelly still melts after jelly_seconds, and a burrow is
 * announced at once. */
typedef struct PropDef {
    PropKind kind;
    Vec position;
    Fixed radius; /* 0 for its kind's usual size */
} PropDef;

/* The creatures, and again the props, that fit in any world; and in one with spawns off. */
enum { PLACED_MAX = 128, PLACED_MAX_SPAWNS_OFF = 4096 };

/* With every trait drawn. */
CreatureDef creature_def(CreatureKind kind, Vec position);

/* Seats the player and gives it this snake at once. */
bool world_place_snake(World *world, Seat seat, PlayerId player, const SnakeDef *def, Error *error);

/* The next COMMAND_JOIN of this empty seat gets this snake, in any mode, and not a random one. */
bool world_reserve_snake(World *world, Seat seat, const SnakeDef *def, Error *error);

/* These three return 0 if they refuse. */
EntityId world_place_creature(World *world, const CreatureDef *def, Error *error);
EntityId world_place_prop(World *world, const PropDef *def, Error *error);

/* A mouse as the game would spawn it for this living snake, though it fills no quota. */
EntityId world_place_mouse_for(World *world, Seat seat, Error *error);

/* Makes a round of Waves start at a later wave. Call it before the first step. */
bool world_place_wave(World *world, uint32_t wave, Error *error);
