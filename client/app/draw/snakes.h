/* Draws snakes. */
#pragma once

#include "client/app/draw/lens.h"

/* How finely bodies are cut into quads. A crowded frame gets fewer, longer ones. */
typedef struct SnakeDetail {
    float step;  /* it divides SKIN_PERIOD */
    bool halved; /* along the spine, so that a pattern stays straight where the width changes */
    bool casts_shadow;
    float girth; /* the body's radius over the usual one */
} SnakeDetail;

SnakeDetail snakes_choose_detail(const Lens *lens, const Scene *scene);

void snake_draw_shadow(const Lens *lens, const SceneSnake *snake, SnakeDetail detail);
void snake_draw_body(const Lens *lens, const SceneSnake *snake, SnakeDetail detail);
void snake_draw_head(const Lens *lens, const SceneSnake *snake, SnakeDetail detail);
