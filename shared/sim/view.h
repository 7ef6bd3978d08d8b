/* What a player may know at one tick. Worlds give views, snapshots carry them, bots read them. */
#pragma once

#include "base/tick.h"
#include "sim/motion.h"

/* The points that a head has laid, newest first. A point never moves, so views share the ring. */
typedef struct Trail {
    const Vec *ring;
    uint32_t mask;   /* the ring's size, a power of two, less one */
    uint32_t newest; /* counts up by one for each point laid, and wraps */
    uint32_t count;  /* at least 2. A world's reaches past the tail; a snapshot's may stop short */
} Trail;

enum { TRAIL_POINTS_MAX = 8192 };

static inline Vec trail_point(const Trail *trail, uint32_t back) {
    return trail->ring[(trail->newest - back) & trail->mask];
}

/* The body runs from the head along the trail for `length - growth`. */
typedef struct ViewSnake {
    EntityId id;
    Tick tick; /* when this was true: before the view's tick only if it did not fit a snapshot */
    PlayerId player;
    Pose head;
    int32_t turn; /* how far the head turned in the last tick */
    Fixed length;
    Fixed growth;   /* the part of the length still to come, while the tail stands still */
    uint32_t meals; /* how many things this life has eaten */
    bool shielded;
    Trail trail;
} ViewSnake;

/* The bits of a creature's `marks`. */
enum {
    MARK_PRIZE = 1,  /* the best of a litter */
    MARK_PENNED = 2, /* it is in a pen */
    MARK_SPENT = 4,  /* no pen of the viewer's can count it; with no viewer, somebody's cannot */
};

typedef struct ViewCreature {
    EntityId id;
    Tick tick;
    Vec position;
    Vec velocity;    /* the last tick's move */
    Fixed speed;     /* walking, in units a second at normal pace */
    Fixed run_speed; /* fleeing, likewise: a player reads both from the coat */
    uint8_t kind;    /* a CreatureKind, perhaps of a newer server */
    uint8_t state;   /* a CreatureState, likewise */
    uint8_t marks;
} ViewCreature;

typedef struct ViewProp {
    EntityId id;
    Vec position;
    Fixed radius;
    PlayerId player; /* whose headstone */
    uint8_t cause;   /* a headstone's DeathCause */
    uint8_t kind;    /* a PropKind, perhaps of a newer server */
    bool announced;  /* shown as a warning, and not yet there */
} ViewProp;

/* A loop of a body with prey inside. Its wall is the trail from one point's number to another's. */
typedef struct ViewPen {
    EntityId snake;
    uint32_t number; /* from 1, among the pens that this seat has closed */
    uint32_t oldest, newest;
    uint32_t size; /* the prey that it closed on */
} ViewPen;

/* What only the viewer knows of their own seat. All zero for a spectator. */
typedef struct ViewSelf {
    PlayerId player;
    EntityId snake;     /* 0 while dead */
    Pose head;          /* exact, also in a snapshot, so that prediction can start from it */
    uint32_t lay_phase; /* ticks since the head last laid a point */
    Fixed hunger;       /* from 1, full, to 0 */
    uint32_t score;
    uint32_t respawn_ticks; /* 0 while alive, or when out for the rest of the round */
    uint32_t catches;       /* those that had a style */
    uint32_t last_style;    /* a CatchStyle */
} ViewSelf;

typedef struct ViewRound {
    uint32_t phase; /* a RoundPhase */
    uint32_t elapsed_ticks;
    uint32_t limit_ticks; /* 0 in a mode with no clock */

    /* All zero outside Waves. */
    uint32_t wave;
    uint32_t quota;
    uint32_t quota_eaten;
    uint32_t lives;
    uint32_t combo; /* the score multiplier */
    uint32_t night;
} ViewRound;

/* A view owns nothing: it is valid until whatever made it moves on. */
typedef struct View {
    Tick tick;
    ViewRound round;
    ViewSelf self;
    const ViewSnake *snakes; /* the living, the viewer's own included */
    const ViewCreature *creatures;
    const ViewProp *props;
    const ViewPen *pens; /* in the order of their snakes */
    uint32_t snake_count, creature_count, prop_count, pen_count;
} View;

/* NULL if the view does not hold it. */
static inline const ViewSnake *view_find_snake(const View *view, EntityId id) {
    for (uint32_t i = 0; i < view->snake_count; i++) {
        if (view->snakes[i].id == id) {
            return &view->snakes[i];
        }
    }
    return NULL;
}
