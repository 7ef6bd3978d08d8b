/* The core's side of Steering: it asks for one target a tick. */
#pragma once

#include "client/core/steering.h"
#include "client/core/steering_lap.h"

typedef enum SteerMode {
    STEER_MODE_NONE, /* the player has not steered in this life */
    STEER_MODE_TARGET,
    STEER_MODE_TURNING,
    STEER_MODE_FOLLOWING, /* a pointer with no button held */
    STEER_MODE_DESTINATION,
    STEER_MODE_CIRCLING,
    STEER_MODE_DRAGGING,
} SteerMode;

/* A key press that has not had its tick yet. */
typedef struct Tap {
    Angle target;
    int32_t turn; /* 1 for left and -1 for right, instead of a target */
    bool tight;   /* the turn is not to widen into a lap */
} Tap;

enum { TAPS_MAX = 4 };

/* A plain value, so that a copy can be stepped to see what comes next. */
struct Steering {
    SteerMode mode;
    Angle target;
    Vec camera;
    Point drawn_head; /* from the camera */
    Vicinity around;

    uint32_t presses;
    uint32_t pressed[STEER_KEY_COUNT]; /* the number of the press that holds a key down, or 0 */
    Tap taps[TAPS_MAX];
    uint32_t tap_count;
    bool key_released; /* and the keys that are still down have yet to take over */
    Microseconds released_at;

    int32_t last_turn; /* of the turn key that was let go last */
    Microseconds turn_released_at;
    Lap lap;
    uint32_t lap_ticks;

    Point stick; /* zero inside the dead zone */

    bool pointer_held;
    uint32_t pointer_ticks;
    Point pointer, pointer_origin;
    Vec destination;
};

/* Forgets the last life's target and destination. What is still held down steers on. */
void steering_begin_life(Steering *steering);

/* The target for the step that starts from `head`. */
Angle steering_step(Steering *steering, const Motion *motion, Pose head, Microseconds now);

/* Where the marker goes, if there is one. */
bool steering_destination(const Steering *steering, Vec *destination);
