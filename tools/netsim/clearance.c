#include "tools/netsim/clearance.h"

#include "client/core/point.h"

Point scene_offset(const Scene *scene, Point from, Point to) {
    Point way = point_minus(to, from);
    Point size = scene->arena_size;
    if (scene->wraps && (fabsf(way.x) > size.x / 2 || fabsf(way.y) > size.y / 2)) {
        return (Point){remainderf(way.x, size.x), remainderf(way.y, size.y)};
    }
    return way;
}

/* Of the segment from `start` along `piece`. */
static float distance_from_origin(Point start, Point piece) {
    float squared = piece.x * piece.x + piece.y * piece.y;
    float along = squared > 0 ? -(start.x * piece.x + start.y * piece.y) / squared : 0;
    return point_norm(point_plus(start, point_times(piece, clamp_float(along, 0, 1))));
}

static bool body_is_within(const Scene *scene, const SceneSnake *snake, Point head, float reach) {
    for (uint32_t i = 0; i + 1 < snake->point_count; i++) {
        Point start = scene_offset(scene, head, snake->points[i]);
        Point piece = point_minus(snake->points[i + 1], snake->points[i]);
        bool far =
            fabsf(start.x) - fabsf(piece.x) > reach || fabsf(start.y) - fabsf(piece.y) > reach;
        if (!far && distance_from_origin(start, piece) <= reach) {
            return true;
        }
    }
    return false;
}

static void add(Touches *touches, EntityId id) {
    if (touches->count < TOUCHES_MAX) {
        touches->ids[touches->count++] = id;
    }
}

Touches clearance_touches(const Scene *scene) {
    Touches touches = {.time = scene->time, .own = scene->own->id};
    Point head = scene->own->points[0];
    float reach = fixed_to_float(scene->rules->snout_radius) + UNSEEN_CLEARANCE;
    if (!scene->wraps && (fabsf(head.x) + reach >= scene->arena_size.x / 2 ||
                          fabsf(head.y) + reach >= scene->arena_size.y / 2)) {
        add(&touches, 0);
    }
    for (uint32_t i = 0; i < scene->snake_count; i++) {
        const SceneSnake *snake = &scene->snakes[i];
        if (!snake->is_own &&
            body_is_within(scene, snake, head, reach + fixed_to_float(scene->rules->body_radius))) {
            add(&touches, snake->id);
        }
    }
    for (uint32_t i = 0; i < scene->prop_count; i++) {
        const SceneProp *prop = &scene->props[i];
        if (point_norm(scene_offset(scene, head, prop->position)) <= reach + prop->radius) {
            add(&touches, prop->id);
        }
    }
    return touches;
}
