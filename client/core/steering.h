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

/* A turn key turns as hard as the snake can for a moment, and then lays a loop for as long as it is
   held. One that is pressed again at once stays a hard turn. */
void steering_key(Steering *steering, SteerKey key, bool down, Microseconds now);

/* Each axis from -1 to 1, y up. Inside the dead zone the last target holds. */
void steering_stick(Steering *steering, Point stick, float dead_zone);

/* Offsets are from the camera, in world units, so that a held pointer keeps leading the snake. */
void steering_pointer_down(Steering *steering, Point offset);
void steering_pointer_move(Steering *steering, Point offset);
void steering_pointer_up(Steering *steering);

/* A pointer with no button held. The snake follows it until anything else steers or it leaves. */
void steering_follow(Steering *steering, Point offset);
void steering_stop_following(Steering *steering);
bool steering_is_following(const Steering *steering);

/* The pointer has not moved, but the field under it may have. */
void steering_pointer_rests(Steering *steering, Point offset);

/* Whether a key is down, or a stick is out. */
bool steering_is_held(const Steering *steering);

/* A target outright, as from a bot or a test. */
void steering_set_target(Steering *steering, Angle target);

/* Lets go of keys and drags, as when the window loses focus. */
void steering_release_all(Steering *steering);
