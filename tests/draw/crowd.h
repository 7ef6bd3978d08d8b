/* A made-up Scene with everything in view at once, which is more than a real match ever shows. */
#pragma once

#include "client/core/scene.h"

enum {
    CROWD_SNAKES = 16,
    CROWD_POINTS_MAX = 340,
    CROWD_BULGES_MAX = 66,
    CROWD_CREATURES_MAX = 160,
    CROWD_PROPS = 48,
    CROWD_FEED = 40,
};

typedef struct Crowd {
    Scene scene;
    Rules rules;
    PlayerInfo players[CROWD_SNAKES];
    SceneSnake snakes[CROWD_SNAKES];
    Point points[CROWD_SNAKES][CROWD_POINTS_MAX];
    float bulges[CROWD_BULGES_MAX];
    SceneCreature creatures[CROWD_CREATURES_MAX];
    SceneProp props[CROWD_PROPS];
    FeedLine feed[CROWD_FEED];
    ScenePen pens[CROWD_SNAKES];
} Crowd;

/* Sixteen snakes of one length, up to 4,000, with the mice that the rules would give them. The
   first is the player's. Release it with free(). */
Crowd *crowd_create(float snake_length);

/* Gives it the results of a round. */
void crowd_end_round(Crowd *crowd);

/* Gives every snake a pen on five mice, which has just closed. Its wall is the whole body. */
void crowd_close_pens(Crowd *crowd);
