/* A living snake: how it moves, feeds and is found. lifecycle.h begins and ends its life. */
#pragma once

#include "sim/state.h"

enum { HUNGER_PER_FIXED = HUNGER_FULL / FIXED_ONE };

/* The nearest living head to a point. */
typedef struct NearHead {
    Seat seat; /* SEAT_NONE if there is none within reach */
    Vec offset;
    int64_t distance_squared; /* INT64_MAX if there is none */
} NearHead;

static inline void near_head_consider(NearHead *nearest, Seat seat, Vec offset) {
    int64_t distance = vec_length_squared(offset);
    if (distance < nearest->distance_squared ||
        (distance == nearest->distance_squared && vec_before(offset, nearest->offset))) {
        *nearest = (NearHead){seat, offset, distance};
    }
}

void snake_feed(World *world, Seat seat, const Meal *meal);

/* Returns how much of the tail went: a snake is never bitten shorter than it started. */
Fixed snake_lose_tail(World *world, Seat seat, Fixed length);

/* By a share of the bar, which may be below 0. */
void snake_refill(Snake *snake, Fixed share);

void snake_add_score(Snake *snake, uint64_t points);
Fixed snake_hunger(const Snake *snake);

/* The stretch straight ahead of a head, as seen from `origin`. */
Capsule snake_lane(const World *world, Seat seat, Vec origin, Fixed length, Fixed radius);

void snakes_move(World *world);

NearHead snakes_nearest_head(const World *world, Vec point, Fixed reach);

/* Equal claims go to the lower lot. It follows from where a snake is, and not from its seat. */
uint64_t snake_lot(const World *world, Seat seat, EntityId prize);
