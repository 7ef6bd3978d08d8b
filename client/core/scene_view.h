/* A drawn Scene as a View, so that a bot can steer by exactly what a player sees. */
#pragma once

#include "client/core/scene.h"

/* All zero is a valid start. */
typedef struct SceneView {
    View view;
    ViewSnake *snakes;
    ViewCreature *creatures;
    ViewProp *props;
    Vec *points;
    ViewPen own_pen; /* a bot asks only whether it has one */
    uint32_t snake_capacity, creature_capacity, prop_capacity, point_capacity;
} SceneView;

void scene_view_free(SceneView *storage);

/* The scene must have an own snake. The view lasts until the next call. */
const View *scene_view_make(SceneView *storage, const Scene *scene, const Motion *motion);
