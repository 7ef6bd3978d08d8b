/* The last few seconds as they were drawn, for showing a death again. */
#pragma once

#include "client/core/scene.h"

typedef struct Reel Reel;

Reel *reel_create(void);
void reel_destroy(Reel *reel);
void reel_clear(Reel *reel);

/* Copies the field. What the scene says of players must outlast the reel. */
void reel_record(Reel *reel, const Scene *scene);

/* The frame nearest to so long before the last one, or NULL if the reel is empty. */
Scene *reel_play(Reel *reel, float seconds_before_end);
