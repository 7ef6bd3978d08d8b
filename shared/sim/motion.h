/* Pure functions for one tick of movement. The world and the client's prediction both use them. */
#pragma once

#include "base/angle.h"
#include "sim/geometry.h"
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
    Fixed spacing;     /* step times lay_ticks: the length that each piece of a trail counts for */
} Motion;

Motion motion_from_rules(const Rules *rules);

/* Turns toward the target, then moves. */
Pose motion_step_head(const Motion *motion, Pose head, Angle target);

/* How far something of this speed, in units a second at normal pace, goes in a tick. */
Fixed motion_step_of(const Motion *motion, Fixed speed);

/* The ticks that a time lasts at this pace. */
uint32_t motion_ticks_of(const Motion *motion, Fixed seconds);

/* The points that a trail needs to reach past the tail of a body of this length. */
uint32_t motion_trail_points(const Motion *motion, Fixed length);

/* The move of a creature that runs `step` directly away from a head. */
Vec motion_flee(const Motion *motion, Vec creature, Vec head, Fixed step);

/* Where a creature ends up that tries `move` among blockers. Their order changes nothing. */
Vec motion_move_blocked(const Rules *rules, const Motion *motion, Vec from, Vec move,
                        const Capsule *blockers, uint32_t blocker_count);
