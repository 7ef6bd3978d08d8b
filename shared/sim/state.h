/* The inside of a world, for the simulation's own files alone.
 * Timers count down to 0, so no result depends on where the tick counter stands. */
#pragma once

#include "base/random.h"
#include "sim/grid.h"
#include "sim/place.h"
#include "sim/species.h"

enum {
    /* Finer than Fixed, since a tick drains very little. */
    HUNGER_FULL = 1 << 30,
    /* A creature with more than this many blockers within reach is buried, and stays put. */
    BLOCKERS_MAX = 1024,
    /* A snake that closes one more pen than this loses its oldest. */
    PENS_PER_SNAKE = 4,
    /* Prey remembers the pens of this many snakes. */
    PENS_PER_CREATURE = 2,
    TIER_LIMIT = FIXED(1000),
    PROP_RADIUS_LIMIT = FIXED(30000)
};

typedef struct Body {
    Vec *ring;
    uint32_t newest, count; /* as in Trail; the count is 0 while the snake is dead */
    uint32_t lay_phase;
    uint64_t hash; /* of the points, kept up as they come and go */
} Body;

/* One seat, and the snake that it has or last had. */
typedef struct Snake {
    bool alive;
    Pose head;
    Vec move;                            /* in this step */
    bool crashing;                       /* in this step */
    uint8_t lonely_ticks, crowded_ticks; /* described in culling.h */
    uint8_t loopless_points;             /* likewise */
    uint8_t pen_count;
    Seat next_closer; /* in this step: a list of those whose loop may close */
    Angle target;
    int32_t turn;
    Fixed length, growth;
    int32_t hunger;
    uint32_t shield_ticks;
    uint32_t respawn_ticks; /* 0 unless it waits for a life */
    Body body;
    EntityId id;
    uint32_t meals;

    PlayerId player;
    uint32_t score;
    uint32_t all_meals, deaths, alive_ticks;
    Fixed best_length;
    uint8_t last_cause; /* a DeathCause */
    uint8_t last_style; /* a CatchStyle */
    Feats feats;
    uint32_t full_bounty_at; /* the round's elapsed ticks from which a bounty is worth all again */

    bool reserved;
    SnakeDef reservation;
} Snake;

/* The prey kept near one snake. */
typedef struct Quota {
    uint32_t present;
    uint32_t due_count;
    uint32_t due_ticks[MOUSE_QUOTA_LIMIT]; /* one for each that is missing, soonest first */
} Quota;

/* As in ViewPen. */
typedef struct Pen {
    uint32_t number;
    uint32_t oldest, newest;
    uint32_t size;
    uint32_t left; /* the prey still in it, which follows from theirs */
} Pen;

/* A pen that prey has counted toward, and which may have opened since. */
typedef struct PenClaim {
    uint32_t number; /* 0 for none */
    Seat seat;
} PenClaim;

/* When prey was last blocked, in the round's elapsed ticks. 0 is never. */
typedef struct Blockings {
    uint32_t by_solid_at, by_body_at;
    uint32_t by_other_body_at; /* by any body but that of `body` */
    Seat body;                 /* SEAT_NONE if there were several at once */
} Blockings;

typedef struct Creature {
    /* What an undisturbed tick touches comes first, to share a cache line. */
    Fixed room; /* this and the next two are described in culling.h */
    uint8_t safe_ticks, cramped_ticks;
    uint8_t state; /* a CreatureState */
    bool gone;     /* eaten or escaped in this step, and removed before it ends */
    uint32_t state_ticks;
    Vec position;
    Vec velocity;
    Vec stride; /* of the current walk */

    Traits traits;
    EntityId id;
    Fixed tier;
    uint32_t stray_ticks;
    Seat owner;
    uint8_t kind; /* a CreatureKind */
    bool stray;
    bool prize, freed;
    uint32_t born_at; /* in the round's elapsed ticks; 0 under rules with no pens */
    PenClaim claims[PENS_PER_CREATURE]; /* newest first */
    Blockings blocked;
} Creature;

typedef struct Crash {
    Seat seat, rival;
    DeathCause cause;
    Vec point;
} Crash;

/* A creature that a head may have met in this step. */
typedef struct InReach {
    uint32_t creature;
    bool nudged;
} InReach;

typedef struct Bite {
    uint32_t creature;
    Seat seat;
    Meal meal;
    CatchStyle style;
} Bite;

/* How many of each thing fit. The function that adds one says what happens when it is full. */
typedef struct Capacity {
    uint32_t ring; /* points of one trail, a power of two */
    uint32_t creatures;
    uint32_t strays;
    uint32_t props;
    uint32_t headstones;
    uint32_t events;
} Capacity;

typedef struct ViewStore {
    View view;
    ViewSnake *snakes;
    ViewCreature *creatures;
    ViewProp *props;
    ViewPen *pens;
} ViewStore;

typedef struct ModeModule ModeModule;

struct World {
    /* Fixed at creation. */
    Rules rules;
    uint64_t rules_hash;
    uint64_t seed;
    bool spawns_off;
    Motion motion;
    Seat seat_count;
    Capacity capacity;
    const ModeModule *mode;

    /* Saved. */
    Tick tick;
    ViewRound round;
    Random random;
    EntityId next_id;
    uint32_t obstacle_ticks, nest_ticks;
    void *mode_state;
    Snake *snakes;
    Vec *rings, *ring_memory; /* the same block, but each run of the first is one cache line */
    Quota *quotas;
    Pen (*pens)[PENS_PER_SNAKE]; /* by seat, oldest first */
    Creature *creatures;
    uint32_t creature_count;
    ViewProp *props;
    uint32_t *prop_ticks; /* until it turns solid or melts; 0 for neither */
    uint32_t prop_count;

    /* Follows from what is saved. */
    Grid heads;   /* by seat, of the living */
    Grid bodies;  /* by seat and run of trail */
    Grid solids;  /* by prop: what kills and blocks, or is announced to */
    Grid scenery; /* by prop: the rest */
    uint32_t props_of_kind[PROP_KIND_COUNT];
    int64_t cover; /* of rocks and bushes, in square units */

    /* Lasts for one step. */
    Event *events;
    uint32_t event_count;
    InReach *in_reach;
    uint32_t in_reach_count;
    uint32_t gone_count;
    Crash *crashes;
    uint32_t crash_count;
    Bite *bites;
    uint32_t bite_count;
    Capsule *blockers;
    Seat *blocker_seats; /* whose body each is, or SEAT_NONE */

    /* Made when somebody looks. */
    ViewStore all, screen;
    bool all_is_current, sightings_are_current;
    Grid sightings; /* by creature */
    uint64_t *marks;
};

/* With every array in place, and nothing in them. NULL if memory runs out. */
World *world_allocate(const WorldDef *def);

EntityId world_new_id(World *world);

/* The seats are SEAT_NONE. The caller fills in what else there is to say. */
Event *world_emit(World *world, EventType type, EntityId entity, Vec position);

/* Draws for one entity at this tick, which nothing else that happens can shift. */
Random world_random_for(const World *world, EntityId id);

/* Files the creatures in `sightings`, unless that is current. */
void world_file_creatures(World *world);

/* A point inside the arena that is `margin` clear of any walls. */
Vec world_random_point(World *world, Fixed margin);

/* Whether a point is `margin` clear of any walls. */
static inline bool world_is_inside(const World *world, Vec point, Fixed margin) {
    const Arena *arena = &world->motion.arena;
    return arena->wraps || (abs_i32(point.x) <= arena->width / 2 - margin &&
                            abs_i32(point.y) <= arena->height / 2 - margin);
}

static inline Fixed world_shorter_side(const World *world) {
    return min_i32(world->motion.arena.width, world->motion.arena.height);
}

/* In square units. */
static inline int64_t world_area(const World *world) {
    return (int64_t)fixed_round(world->motion.arena.width) *
           fixed_round(world->motion.arena.height);
}

static inline void world_forget_views(World *world) {
    world->all_is_current = false;
    world->sightings_are_current = false;
}

/* For the clocks that the difficulty leaves alone. */
static inline uint32_t unpaced_ticks(Fixed seconds) {
    return (uint32_t)divide_rounded((int64_t)seconds * TICKS_PER_SECOND, FIXED_ONE);
}

static inline void count_down(uint32_t *ticks) {
    *ticks -= *ticks > 0;
}
