#include "tests/draw/crowd.h"

#include <stdio.h>

#include "base/memory.h"
#include "client/app/draw/lens.h"

static const float POINT_SPACING = 12;

static Point place_in_view(uint32_t seed) {
    return (Point){1400 * (chance(seed, 1) - 0.5F), 800 * (chance(seed, 2) - 0.5F)};
}

/* It wanders, and turns back before it leaves the view. */
static void lay_body(Point *points, uint32_t count, uint32_t seed) {
    float angle = FULL_TURN * chance(seed, 3);
    points[0] = place_in_view(seed);
    for (uint32_t i = 1; i < count; i++) {
        Point last = points[i - 1];
        points[i] = point_plus(last, point_polar(angle, POINT_SPACING));
        float turn = 0.56F * (chance(seed, 10 + i / 11) - 0.5F);
        if (fabsf(last.x) > 690 || fabsf(last.y) > 390) {
            turn = remainderf(atan2f(-last.y, -last.x) - angle, FULL_TURN);
        }
        angle += clamp_float(turn, -0.28F, 0.28F);
    }
}

static void add_snake(Crowd *crowd, uint32_t index, float length) {
    PlayerInfo *player = &crowd->players[index];
    *player = (PlayerInfo){.id = index + 1, .skin = (uint8_t)index, .is_bot = index % 2};
    snprintf(player->name, sizeof player->name, "Snake number %u", index + 1);
    Point *points = crowd->points[index];
    uint32_t count = (uint32_t)(length / POINT_SPACING) + 1;
    lay_body(points, count, 100 + index);
    float heading = atan2f(points[0].y - points[1].y, points[0].x - points[1].x);
    crowd->snakes[index] = (SceneSnake){.id = index + 1,
                                        .player = player,
                                        .is_own = index == 0,
                                        .heading = heading,
                                        .gaze = heading + 0.6F,
                                        .length = length,
                                        .points = points,
                                        .point_count = count,
                                        .body_length = length,
                                        .bulges = crowd->bulges,
                                        .bulge_count = (uint32_t)(length / 250),
                                        .seconds_since_meal = index % 5 == 4 ? 0.1F : 9};
    crowd->scene.dots[index] = (Point){chance(index, 4), chance(index, 5)};
    if (index < TOP_PLAYERS_MAX) {
        crowd->scene.top[index] = (SceneRank){player, 12345 / (index + 1), index == 0};
    }
}

static SceneCreature creature_at(uint32_t index) {
    static const float SPEEDS[] = {0, 50, 160};
    return (SceneCreature){.id = 200 + index,
                           .state = (CreatureState)(index % 3),
                           .position = place_in_view(200 + index),
                           .heading = FULL_TURN * chance(index, 6),
                           .speed = SPEEDS[index % 3],
                           .travelled = 100 * chance(index, 7),
                           .swiftness = 0.4F + 1.3F * chance(index, 8),
                           .seconds_in_state = 2 * chance(index, 9),
                           .presence = 1};
}

static SceneProp prop_at(const Crowd *crowd, uint32_t index) {
    return (SceneProp){.id = 500 + index,
                       .kind = index < 8 ? (PropKind)(index % 2) : PROP_HEADSTONE,
                       .position = place_in_view(500 + index),
                       .radius = 25 + 45 * chance(index, 10),
                       .announced = index == 0,
                       .seconds_in_state = 1 + (float)index,
                       .player = &crowd->players[index % CROWD_SNAKES],
                       .cause = (DeathCause)(1 + index % 5)};
}

static FeedLine feed_line_at(const Crowd *crowd, uint32_t index) {
    return (FeedLine){.type = (FeedType)(index % FEED_WAVE),
                      .player = crowd->players[index % CROWD_SNAKES],
                      .rival = crowd->players[(index + 3) % CROWD_SNAKES],
                      .cause = (DeathCause)(1 + index % 6),
                      .text = "That was my mouse, and I had been circling it for ages!",
                      .seconds_ago = (float)(CROWD_FEED - index) * 0.7F};
}

Crowd *crowd_create(float snake_length) {
    Crowd *crowd = memory_new(1, sizeof *crowd);
    crowd->rules = rules_default();
    uint32_t quota = SDL_min(3 + (uint32_t)(snake_length - 120) / 300, 10);
    crowd->scene = (Scene){.rules = &crowd->rules,
                           .arena_size = {3400, 2100},
                           .seconds = 100,
                           .snakes = crowd->snakes,
                           .creatures = crowd->creatures,
                           .props = crowd->props,
                           .feed = crowd->feed,
                           .snake_count = CROWD_SNAKES,
                           .creature_count = CROWD_SNAKES * quota,
                           .prop_count = CROWD_PROPS,
                           .feed_count = CROWD_FEED,
                           .own = crowd->snakes,
                           .has_destination = true,
                           .hunger = 0.7F,
                           .score = 12345,
                           .round = {.elapsed_ticks = 9000, .limit_ticks = 18000},
                           .top_count = TOP_PLAYERS_MAX,
                           .rank = 1,
                           .camera_dot = {0.5F, 0.5F},
                           .dot_count = CROWD_SNAKES,
                           .link = {LINK_GOOD, 42, 0.01F, 70, 5200, 1900}};
    for (uint32_t i = 0; i < CROWD_SNAKES; i++) {
        add_snake(crowd, i, snake_length);
    }
    for (uint32_t i = 0; i < CROWD_BULGES_MAX; i++) {
        crowd->bulges[i] = 90 + 250 * (float)i;
    }
    for (uint32_t i = 0; i < CROWD_CREATURES_MAX; i++) {
        crowd->creatures[i] = creature_at(i);
    }
    for (uint32_t i = 0; i < CROWD_PROPS; i++) {
        crowd->props[i] = prop_at(crowd, i);
    }
    for (uint32_t i = 0; i < CROWD_FEED; i++) {
        crowd->feed[i] = feed_line_at(crowd, i);
    }
    return crowd;
}

void crowd_end_round(Crowd *crowd) {
    SceneResults *results = &crowd->scene.results;
    for (uint32_t i = 0; i < TOP_PLAYERS_MAX; i++) {
        results->top[i] = (SceneResult){.player = crowd->players[i + 1],
                                        .rank = i + 1,
                                        .score = 12345 / (i + 1),
                                        .best_length = 3000 / (i + 1),
                                        .meals = 60 - 5 * i,
                                        .deaths = i,
                                        .seconds_alive = 290 - 9 * (float)i};
    }
    results->top_count = TOP_PLAYERS_MAX;
    results->own = (SceneResult){.player = crowd->players[0], .is_own = true, .rank = 14};
    results->next_round_seconds = 8;
    for (uint32_t i = 0; i < AWARD_COUNT; i++) {
        results->awards[i] = (SceneAward){crowd->players[i], i == 0, 7 + 400 * i};
    }
    crowd->scene.round.phase = ROUND_OVER;
}

void crowd_close_pens(Crowd *crowd) {
    crowd->rules = rules_of_edition(EDITION_NEWEST, MODE_HUNT);
    for (uint32_t i = 0; i < CROWD_SNAKES; i++) {
        const SceneSnake *snake = &crowd->snakes[i];
        crowd->pens[i] =
            (ScenePen){snake->id,          snake->player,
                       snake->is_own,      snake->points,
                       snake->point_count, .centre = snake->points[snake->point_count / 2],
                       .size = 5,          .seconds_since_closed = 0.2F,
                       .seconds_left = 1,  .presence = 1};
    }
    crowd->scene.pens = crowd->pens;
    crowd->scene.pen_count = CROWD_SNAKES;
}
