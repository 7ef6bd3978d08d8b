/* The circle that a held turn key lays: wide enough to go round a mouse unnoticed, and short enough
   for the body to close it. */
#pragma once

#include "sim/view.h"

enum { NEARBY_MAX = 32 };

typedef struct NearbyThing {
    Vec position;
    Fixed radius;
} NearbyThing;

/* What a lap depends on, as of the newest snapshot. All zero gives only the tightest turn. */
typedef struct Vicinity {
    float radius;    /* of a lap in the open */
    float clearance; /* that a head should keep from what kills */
    NearbyThing prey[NEARBY_MAX], solids[NEARBY_MAX];
    uint32_t prey_count, solid_count;
} Vicinity;

typedef struct Lap {
    int32_t turn; /* 1 for left and -1 for right */
    Vec centre;
    float radius; /* 0 for the tightest turn */
} Lap;

void vicinity_see(Vicinity *around, const Rules *rules, const Motion *motion, const View *view);

/* The lap on that side of the head. It is centred on the prey that is there, and shrinks where a
   wall or an obstacle is in its way. */
Lap lap_plan(const Vicinity *around, const Motion *motion, Pose head, int32_t turn);

/* For each tick: the lap drifts after its prey, as long as its way stays clear. */
void lap_follow_prey(Lap *lap, const Vicinity *around, const Motion *motion);

Angle lap_target(const Lap *lap, const Motion *motion, Pose head);
