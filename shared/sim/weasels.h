/* The pack hunters of Waves. packs.c decides what each pack does, and weasels.c how each moves.
 * They decide in the order of their places, from where all stood before, and then all move at
 * once. So the order in which they came into the world changes nothing. */
#pragma once

#include "sim/codec.h"

enum { WEASELS_MAX = 32, SPOT_NONE = WEASELS_MAX };

typedef enum PackPhase {
    PACK_ROAM,
    PACK_STALK,
    PACK_SIGNAL,
    PACK_RUSH,
    PACK_REST,
    PACK_PHASE_COUNT
} PackPhase;

typedef struct Pack {
    uint8_t phase; /* a PackPhase */
    uint8_t spots; /* how many were reserved on the quarry */
    Seat quarry;   /* SEAT_NONE unless it stalks, signals or rushes */
    Angle heading; /* while it roams */
    uint32_t ticks;
} Pack;

typedef struct Weasel {
    EntityId id;
    uint8_t pack;  /* a pack of one is a weasel alone */
    uint8_t spot;  /* counted from the tail; SPOT_NONE if it joined after the reserving */
    bool has_hold; /* it has its teeth in the quarry, and waits for the others */
    bool detours;
    Vec waypoint;
    uint32_t plan_ticks;
    Creature *creature; /* for this step */
} Weasel;

typedef struct Weasels {
    Weasel all[WEASELS_MAX]; /* in the order of their places */
    uint32_t count;
    Pack packs[WEASELS_MAX]; /* one with no members means nothing */
} Weasels;

typedef struct Members {
    Weasel *of[WEASELS_MAX];
    uint32_t count;
} Members;

/* Where a rush would meet a weasel's spot, which slides along the body as the snake moves on. */
typedef struct Meeting {
    Vec offset;
    bool in_range;
} Meeting;

/* 0 if there is no room for another. */
EntityId weasels_add(World *world, Weasels *weasels, Vec position);

void weasels_move(World *world, Weasels *weasels);

/* After contacts, so that a weasel that has just been eaten bites nothing. */
void weasels_bite(World *world, Weasels *weasels);

void weasels_inspect(const World *world, const Weasels *weasels, CreatureInfo *info);
void weasels_code(Codec *codec, World *world, Weasels *weasels);

static inline Fixed weasel_speed(const World *world) {
    return fixed_mul(world->rules.snake_speed, world->rules.weasel_speed);
}

static inline Fixed weasel_step(const World *world) {
    return motion_step_of(&world->motion, weasel_speed(world));
}

/* Weasels neither hunt nor fear a snake whose head is in tall grass. */
static inline bool weasel_can_see(const World *world, Seat seat) {
    const Snake *snake = &world->snakes[seat];
    for (GridWalk walk = grid_walk(&world->scenery, snake->head.position, 0); grid_next(&walk);) {
        const ViewProp *prop = &world->props[walk.item];
        if (prop->kind == PROP_GRASS &&
            vec_length_squared(walk.offset) < fixed_squared(prop->radius)) {
            return false;
        }
    }
    return snake->alive;
}

/* The rest is in packs.c, which calls nothing in weasels.c. */
void packs_decide(World *world, Weasels *weasels);
void packs_bite(World *world, Weasels *weasels);
Members pack_members(Weasels *weasels, uint8_t pack);

/* The nearest weasel of another pack that has room for one more, or NULL. */
const Weasel *pack_nearest_host(const World *world, Weasels *weasels, const Weasel *loner);

/* How far ahead of the tail's tip a reserved spot is. */
Fixed pack_spot_from_tail(const World *world, const Pack *pack, uint32_t spot);

Meeting pack_meeting(const World *world, const Pack *pack, const Weasel *weasel);
