/* Pure functions for one tick of movement. The world and the client's prediction both use them. */
#pragma once

#include "base/angle.h"
#include "sim/rules.h"

/* Rises whenever these functions change their results. Clients of another one do not predict. */
enum { MOTION_REVISION = 1 };

typedef struct Pose {
    Vec position;
    Angle angle;
} Pose;

/* The rules that movement needs, per tick and with the difficulty's pace applied. */
typedef struct Motion {
    Arena arena;
    Fixed pace;
    Fixed step;        /* how far a head goes in a tick */
    int32_t max_turn;  /* how far it may turn in a tick */
    int32_t lay_ticks; /* a head lays a body point this often: about every 12 units */
} Motion;

/* Everything within `radius` of the segment from a to b: a piece of body, or a round obstacle. */
typedef struct Capsule {
    Vec a, b;
    Fixed radius;
} Capsule;

Motion motion_from_rules(const Rules *rules);

/* Turns toward the target, then moves. */
Pose motion_step_head(const Motion *motion, Pose head, Angle target);

/* The move of a creature that runs `step` directly away from a head. */
Vec motion_flee(const Motion *motion, Vec creature, Vec head, Fixed step);

/* Where a creature ends up that tries `move` among blockers. Their order changes nothing. */
Vec motion_move_blocked(const Rules *rules, const Motion *motion, Vec from, Vec move,
                        const Capsule *blockers, uint32_t blocker_count);
