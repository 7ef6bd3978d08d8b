#include "client/core/death_replay.h"

#include <stdlib.h>
#include <string.h>

#include "base/memory.h"

/* A faster display has only some of its frames kept. */
enum { FRAMES_PER_SECOND_MAX = 80, FRAMES_MAX = DEATH_REPLAY_SECONDS * FRAMES_PER_SECOND_MAX + 2 };

typedef struct KeptFrame {
    double seconds;
    Point camera;
    float hunger;
    uint32_t score;
    ViewRound round;
    const SceneSnake *snakes;
    const SceneCreature *creatures;
    const SceneProp *props;
    uint32_t snake_count, creature_count, prop_count;

    uint8_t *bytes; /* all of those arrays */
    uint32_t used, capacity;
} KeptFrame;

struct DeathReplay {
    KeptFrame frames[FRAMES_MAX];
    uint32_t next, count;
    Rules rules;
    Scene scene;
};

DeathReplay *death_replay_create(void) {
    return memory_new(1, sizeof(DeathReplay));
}

void death_replay_destroy(DeathReplay *replay) {
    for (uint32_t i = 0; replay != NULL && i < FRAMES_MAX; i++) {
        free(replay->frames[i].bytes);
    }
    free(replay);
}

void death_replay_clear(DeathReplay *replay) {
    replay->count = 0;
}

static const KeptFrame *frame_back(const DeathReplay *replay, uint32_t back) {
    return &replay->frames[(replay->next + FRAMES_MAX - 1 - back) % FRAMES_MAX];
}

static uint32_t field_size(const Scene *scene) {
    size_t size = scene->snake_count * sizeof(SceneSnake) + scene->prop_count * sizeof(SceneProp) +
                  scene->creature_count * sizeof(SceneCreature);
    for (uint32_t i = 0; i < scene->snake_count; i++) {
        size += scene->snakes[i].point_count * sizeof(Point) +
                scene->snakes[i].bulge_count * sizeof(float);
    }
    return (uint32_t)size;
}

static void *keep(KeptFrame *frame, const void *items, uint32_t count, size_t size) {
    void *copy = frame->bytes + frame->used;
    if (count > 0) {
        memcpy(copy, items, count * size);
    }
    frame->used += (uint32_t)(count * size);
    return copy;
}

/* The arrays that hold pointers come first, which keeps them aligned. */
static void keep_field(KeptFrame *frame, const Scene *scene) {
    frame->bytes = memory_reserve(frame->bytes, &frame->capacity, field_size(scene), 1);
    frame->used = 0;
    SceneSnake *snakes = keep(frame, scene->snakes, scene->snake_count, sizeof(SceneSnake));
    frame->snakes = snakes;
    frame->props = keep(frame, scene->props, scene->prop_count, sizeof(SceneProp));
    frame->creatures = keep(frame, scene->creatures, scene->creature_count, sizeof(SceneCreature));
    for (uint32_t i = 0; i < scene->snake_count; i++) {
        snakes[i].points = keep(frame, snakes[i].points, snakes[i].point_count, sizeof(Point));
        snakes[i].bulges = keep(frame, snakes[i].bulges, snakes[i].bulge_count, sizeof(float));
    }
    frame->snake_count = scene->snake_count;
    frame->creature_count = scene->creature_count;
    frame->prop_count = scene->prop_count;
}

void death_replay_record(DeathReplay *replay, const Scene *scene) {
    if (replay->count == 0) {
        replay->rules = *scene->rules;
        replay->scene = (Scene){
            .rules = &replay->rules, .arena_size = scene->arena_size, .wraps = scene->wraps};
    } else if (scene->seconds - frame_back(replay, 0)->seconds < 1.0 / FRAMES_PER_SECOND_MAX) {
        return;
    }
    KeptFrame *frame = &replay->frames[replay->next];
    replay->next = (replay->next + 1) % FRAMES_MAX;
    replay->count = min_u32(replay->count + 1, FRAMES_MAX);
    frame->seconds = scene->seconds;
    frame->camera = scene->camera;
    frame->hunger = scene->hunger;
    frame->score = scene->score;
    frame->round = scene->round;
    keep_field(frame, scene);
}

static const KeptFrame *nearest_frame(const DeathReplay *replay, double seconds) {
    uint32_t back = 0;
    while (back + 1 < replay->count &&
           frame_back(replay, back)->seconds + frame_back(replay, back + 1)->seconds >
               2 * seconds) {
        back++;
    }
    return frame_back(replay, back);
}

Scene *death_replay_play(DeathReplay *replay, float seconds_before_end) {
    if (replay->count == 0) {
        return NULL;
    }
    const KeptFrame *frame =
        nearest_frame(replay, frame_back(replay, 0)->seconds - seconds_before_end);
    Scene *scene = &replay->scene;
    scene->seconds = frame->seconds;
    scene->camera = frame->camera;
    scene->hunger = frame->hunger;
    scene->score = frame->score;
    scene->round = frame->round;
    scene->snakes = frame->snakes;
    scene->creatures = frame->creatures;
    scene->props = frame->props;
    scene->snake_count = frame->snake_count;
    scene->creature_count = frame->creature_count;
    scene->prop_count = frame->prop_count;
    scene->own = NULL;
    for (uint32_t i = 0; i < frame->snake_count; i++) {
        scene->own = frame->snakes[i].is_own ? &frame->snakes[i] : scene->own;
    }
    return scene;
}
