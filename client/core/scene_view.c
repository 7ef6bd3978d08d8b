#include "client/core/scene_view.h"

#include <stdlib.h>

#include "base/memory.h"
#include "client/core/point.h"

/* Scene positions are taken from the camera, since they may be many arenas from the origin. */
typedef struct ViewSource {
    const Scene *scene;
    const Arena *arena;
    Vec camera;
} ViewSource;

void scene_view_free(SceneView *storage) {
    free(storage->snakes);
    free(storage->creatures);
    free(storage->props);
    free(storage->points);
}

static Vec place_of(const ViewSource *frame, Point point) {
    return vec_moved(frame->arena, frame->camera, point_minus(point, frame->scene->camera));
}

static uint32_t ring_size(const SceneSnake *snake) {
    uint32_t size = 2;
    while (size < snake->point_count) {
        size *= 2;
    }
    return size;
}

static ViewSnake view_snake(const ViewSource *frame, const SceneSnake *snake, Vec *ring) {
    /* A trail leaves out the head, unless it would then have fewer than two points. */
    uint32_t count = max_u32(snake->point_count - 1, 2);
    for (uint32_t i = 0; i < count; i++) {
        ring[i] = place_of(frame, snake->points[snake->point_count - 1 - i]);
    }
    return (ViewSnake){
        .id = snake->id,
        .tick = frame->scene->time.tick,
        .player = snake->player->id,
        .head = {place_of(frame, snake->points[0]), angle_from_radians(snake->heading)},
        .turn = angle_offset(0, angle_from_radians(snake->turn_rate / TICKS_PER_SECOND)),
        .length = fixed_from_float(snake->length),
        .growth = fixed_from_float(fmaxf(snake->length - snake->body_length, 0)),
        .shielded = snake->shielded,
        .trail = {ring, ring_size(snake) - 1, count - 1, count},
    };
}

static void add_snakes(SceneView *storage, const ViewSource *frame) {
    const Scene *scene = frame->scene;
    uint32_t points = 0;
    for (uint32_t i = 0; i < scene->snake_count; i++) {
        points += ring_size(&scene->snakes[i]);
    }
    storage->points =
        memory_reserve(storage->points, &storage->point_capacity, points, sizeof(Vec));
    storage->snakes = memory_reserve(storage->snakes, &storage->snake_capacity, scene->snake_count,
                                     sizeof(ViewSnake));
    Vec *ring = storage->points;
    for (uint32_t i = 0; i < scene->snake_count; i++) {
        storage->snakes[i] = view_snake(frame, &scene->snakes[i], ring);
        ring += ring_size(&scene->snakes[i]);
    }
    storage->view.snakes = storage->snakes;
    storage->view.snake_count = scene->snake_count;
}

static ViewCreature view_creature(const ViewSource *frame, const SceneCreature *creature) {
    float snake_speed = fixed_to_float(frame->scene->rules->snake_speed);
    return (ViewCreature){
        .id = creature->id,
        .tick = frame->scene->time.tick,
        .position = place_of(frame, creature->position),
        .velocity = vec_from_angle(angle_from_radians(creature->heading),
                                   fixed_from_float(creature->speed / TICKS_PER_SECOND)),
        .speed = fixed_from_float(creature->walking_swiftness * snake_speed),
        .run_speed = fixed_from_float(creature->swiftness * snake_speed),
        .kind = (uint8_t)creature->kind,
        .state = (uint8_t)creature->state,
        .marks = (creature->prize ? MARK_PRIZE : 0) | (creature->penned ? MARK_PENNED : 0) |
                 (creature->spent ? MARK_SPENT : 0),
    };
}

static void add_creatures(SceneView *storage, const ViewSource *frame) {
    const Scene *scene = frame->scene;
    storage->creatures = memory_reserve(storage->creatures, &storage->creature_capacity,
                                        scene->creature_count, sizeof(ViewCreature));
    for (uint32_t i = 0; i < scene->creature_count; i++) {
        if (!scene->creatures[i].swallowed) {
            storage->creatures[storage->view.creature_count++] =
                view_creature(frame, &scene->creatures[i]);
        }
    }
    storage->view.creatures = storage->creatures;
}

static void add_props(SceneView *storage, const ViewSource *frame) {
    const Scene *scene = frame->scene;
    storage->props = memory_reserve(storage->props, &storage->prop_capacity, scene->prop_count,
                                    sizeof(ViewProp));
    for (uint32_t i = 0; i < scene->prop_count; i++) {
        const SceneProp *prop = &scene->props[i];
        storage->props[i] = (ViewProp){
            .id = prop->id,
            .position = place_of(frame, prop->position),
            .radius = fixed_from_float(prop->radius),
            .kind = (uint8_t)prop->kind,
            .announced = prop->announced,
        };
    }
    storage->view.props = storage->props;
    storage->view.prop_count = scene->prop_count;
}

static void add_own_pen(SceneView *storage, const Scene *scene) {
    storage->view.pens = &storage->own_pen;
    for (const ScenePen *pen = scene->pens; pen != NULL && pen < scene->pens + scene->pen_count;
         pen++) {
        if (pen->snake == scene->own->id && pen->presence == 1) {
            storage->own_pen = (ViewPen){.snake = pen->snake, .size = pen->size};
            storage->view.pen_count = 1;
        }
    }
}

static Vec camera_place(const Scene *scene) {
    Point camera = scene->camera;
    if (scene->wraps) {
        camera = (Point){remainderf(camera.x, scene->arena_size.x),
                         remainderf(camera.y, scene->arena_size.y)};
    }
    return point_to_vec(camera);
}

const View *scene_view_make(SceneView *storage, const Scene *scene, const Motion *motion) {
    ViewSource frame = {scene, &motion->arena, camera_place(scene)};
    storage->view = (View){.tick = scene->time.tick, .round = scene->round};
    add_snakes(storage, &frame);
    add_creatures(storage, &frame);
    add_props(storage, &frame);
    add_own_pen(storage, scene);
    const ViewSnake *own = &storage->snakes[scene->own - scene->snakes];
    storage->view.self = (ViewSelf){
        .player = own->player,
        .snake = own->id,
        .head = own->head,
        .hunger = fixed_from_float(scene->hunger),
        .score = scene->score,
    };
    return &storage->view;
}
