/* Turns what the devices do into one target angle. All of them work at once; the latest wins. */
#pragma once

#include "client/core/scene.h"

typedef struct Steering Steering;

typedef enum SteerKey {
    STEER_UP,
    STEER_DOWN,
    STEER_LEFT,
    STEER_RIGHT,
    STEER_TURN_LEFT,
    STEER_TURN_RIGHT,
    STEER_KEY_COUNT
} SteerKey;

void steering_key(Steering *steering, SteerKey key, bool down, Microseconds now);

/* Each axis from -1 to 1, y up. Inside the dead zone the last target holds. */
void steering_stick(Steering *steering, Point stick, float dead_zone);

/* Offsets are from the camera, in world units, so that a held pointer keeps leading the snake. */
void steering_pointer_down(Steering *steering, Point offset);
void steering_pointer_move(Steering *steering, Point offset);
void steering_pointer_up(Steering *steering);

/* A target outright, as from a bot or a test. */
void steering_set_target(Steering *steering, Angle target);

/* Lets go of keys and drags, as when the window loses focus. */
void steering_release_all(Steering *steering);
