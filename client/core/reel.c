#include "client/core/reel.h"

#include <stdlib.h>
#include <string.h>

#include "base/memory.h"
#include "client/core/client.h"

/* A faster display has only some of its frames kept. */
enum { FRAMES_PER_SECOND_MAX = 80, FRAMES_MAX = DEATH_REPLAY_SECONDS * FRAMES_PER_SECOND_MAX + 2 };

typedef struct Frame {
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
} Frame;

struct Reel {
    Frame frames[FRAMES_MAX];
    uint32_t next, count;
    Rules rules;
    Scene scene;
};

Reel *reel_create(void) {
    return memory_new(1, sizeof(Reel));
}

void reel_destroy(Reel *reel) {
    for (uint32_t i = 0; reel != NULL && i < FRAMES_MAX; i++) {
        free(reel->frames[i].bytes);
    }
    free(reel);
}

void reel_clear(Reel *reel) {
    reel->count = 0;
}

static const Frame *frame_back(const Reel *reel, uint32_t back) {
    return &reel->frames[(reel->next + FRAMES_MAX - 1 - back) % FRAMES_MAX];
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

static void *keep(Frame *frame, const void *items, uint32_t count, size_t size) {
    void *copy = frame->bytes + frame->used;
    if (count > 0) {
        memcpy(copy, items, count * size);
    }
    frame->used += (uint32_t)(count * size);
    return copy;
}

/* The arrays that hold pointers come first, which keeps them aligned. */
static void keep_field(Frame *frame, const Scene *scene) {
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

void reel_record(Reel *reel, const Scene *scene) {
    if (reel->count == 0) {
        reel->rules = *scene->rules;
        reel->scene =
            (Scene){.rules = &reel->rules, .arena_size = scene->arena_size, .wraps = scene->wraps};
    } else if (scene->seconds - frame_back(reel, 0)->seconds < 1.0 / FRAMES_PER_SECOND_MAX) {
        return;
    }
    Frame *frame = &reel->frames[reel->next];
    reel->next = (reel->next + 1) % FRAMES_MAX;
    reel->count = min_u32(reel->count + 1, FRAMES_MAX);
    frame->seconds = scene->seconds;
    frame->camera = scene->camera;
    frame->hunger = scene->hunger;
    frame->score = scene->score;
    frame->round = scene->round;
    keep_field(frame, scene);
}

static const Frame *nearest_frame(const Reel *reel, double seconds) {
    uint32_t back = 0;
    while (back + 1 < reel->count &&
           frame_back(reel, back)->seconds + frame_back(reel, back + 1)->seconds > 2 * seconds) {
        back++;
    }
    return frame_back(reel, back);
}

Scene *reel_play(Reel *reel, float seconds_before_end) {
    if (reel->count == 0) {
        return NULL;
    }
    const Frame *frame = nearest_frame(reel, frame_back(reel, 0)->seconds - seconds_before_end);
    Scene *scene = &reel->scene;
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
