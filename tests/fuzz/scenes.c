#include "tests/fuzz/scenes.h"

#include <string.h>

#include "proto/skin_numbers.h"
#include "tests/fuzz/fuzz.h"

static void check_point(Point point) {
    CHECK(isfinite(point.x) && isfinite(point.y));
}

static void check_player(const PlayerInfo *player) {
    CHECK(player != NULL && skin_exists(player->skin));
    CHECK(strnlen(player->name, NAME_SIZE) < NAME_SIZE);
    check_one_clean_line(player->name);
}

static void check_snake(const SceneSnake *snake) {
    check_player(snake->player);
    CHECK(snake->point_count >= 2 && isfinite(snake->heading) && isfinite(snake->body_length));
    for (uint32_t i = 0; i < snake->point_count; i++) {
        check_point(snake->points[i]);
    }
    for (uint32_t i = 0; i < snake->bulge_count; i++) {
        CHECK(isfinite(snake->bulges[i]));
    }
}

static void check_field(const Scene *scene) {
    for (uint32_t i = 0; i < scene->snake_count; i++) {
        check_snake(&scene->snakes[i]);
    }
    for (uint32_t i = 0; i < scene->creature_count; i++) {
        const SceneCreature *creature = &scene->creatures[i];
        check_point(creature->position);
        CHECK(isfinite(creature->heading) && isfinite(creature->speed));
    }
    for (uint32_t i = 0; i < scene->prop_count; i++) {
        check_point(scene->props[i].position);
        check_player(scene->props[i].player);
    }
    for (uint32_t i = 0; i < scene->cue_count; i++) {
        check_point(scene->cues[i].position);
    }
}

static void check_news(const Scene *scene) {
    CHECK(scene->top_count <= TOP_PLAYERS_MAX && scene->results.top_count <= TOP_PLAYERS_MAX);
    CHECK(scene->dot_count <= OVERVIEW_DOTS_MAX);
    for (uint32_t i = 0; i < scene->top_count; i++) {
        check_player(scene->top[i].player);
    }
    for (uint32_t i = 0; i < scene->results.top_count; i++) {
        check_player(&scene->results.top[i].player);
    }
    for (uint32_t i = 0; i < scene->feed_count; i++) {
        check_player(&scene->feed[i].player);
        check_one_clean_line(scene->feed[i].text);
    }
}

void scene_check(const Scene *scene) {
    if (scene != NULL) {
        check_point(scene->camera);
        check_field(scene);
        check_news(scene);
    }
}
