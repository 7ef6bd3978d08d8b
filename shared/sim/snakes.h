/* A snake's life, from its first move to its death. */
#pragma once

#include "sim/state.h"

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

void snake_begin_life(World *world, Seat seat, const SnakeDef *def);
void snake_feed(World *world, Seat seat, const Meal *meal);

/* Returns how much of the tail went: a snake is never bitten shorter than it started. */
Fixed snake_lose_tail(World *world, Seat seat, Fixed length);

void snake_add_score(Snake *snake, uint64_t points);
void snake_kill(World *world, const Crash *crash);

/* The snake comes back after the respawn delay, unless spawns are off. */
void snake_await_respawn(World *world, Seat seat);

/* Empties the seat, and leaves nothing behind. */
void snake_leave(World *world, Seat seat);

Fixed snake_hunger(const Snake *snake);

/* The stretch straight ahead of a head, as seen from `origin`. */
Capsule snake_lane(const World *world, Seat seat, Vec origin, Fixed length, Fixed radius);

void snakes_move(World *world);
void snakes_age(World *world);

NearHead snakes_nearest_head(const World *world, Vec point, Fixed reach);

/* Equal claims go to the lower lot. It follows from where a snake is, and not from its seat. */
uint64_t snake_lot(const World *world, Seat seat, EntityId prize);
