/* The last few seconds as they were drawn, for showing a death again. */
#pragma once

#include "client/core/scene.h"

enum { DEATH_REPLAY_SECONDS = 3 };

typedef struct DeathReplay DeathReplay;

DeathReplay *death_replay_create(void);
void death_replay_destroy(DeathReplay *replay);
void death_replay_clear(DeathReplay *replay);

/* Copies the field. What the scene says of players must outlast the replay. */
void death_replay_record(DeathReplay *replay, const Scene *scene);

/* The frame nearest to so long before the last one, or NULL if the replay is empty. */
Scene *death_replay_play(DeathReplay *replay, float seconds_before_end);
