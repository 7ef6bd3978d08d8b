#include "sim/snakes.h"

#include "sim/body.h"

enum { SEATS_AHEAD = 4 };

void snake_add_score(Snake *snake, uint64_t points) {
    snake->score =
        points < UINT32_MAX - snake->score ? snake->score + (uint32_t)points : UINT32_MAX;
}

void snake_refill(Snake *snake, Fixed share) {
    int32_t refill = clamp_i32(share, -FIXED_ONE, FIXED_ONE) * HUNGER_PER_FIXED;
    snake->hunger += clamp_i32(refill, -snake->hunger, HUNGER_FULL - snake->hunger);
}

void snake_feed(World *world, Seat seat, const Meal *meal) {
    Snake *snake = &world->snakes[seat];
    Fixed gained = min_i32(meal->length, world->rules.max_length - snake->length);
    snake->length += gained;
    snake->growth += gained;
    snake->best_length = max_i32(snake->best_length, snake->length);
    snake_refill(snake, meal->hunger);
    snake->meals++;
    snake->all_meals++;
    snake_add_score(snake, meal->points);
}

Fixed snake_lose_tail(World *world, Seat seat, Fixed length) {
    Snake *snake = &world->snakes[seat];
    Fixed lost = clamp_i32(body_length(snake) - world->rules.start_length, 0, length);
    snake->length -= lost;
    return lost;
}

Fixed snake_hunger(const Snake *snake) {
    return (Fixed)divide_rounded(snake->hunger, HUNGER_PER_FIXED);
}

Capsule snake_lane(const World *world, Seat seat, Vec origin, Fixed length, Fixed radius) {
    Pose head = world->snakes[seat].head;
    Vec start = arena_delta(&world->motion.arena, origin, head.position);
    return (Capsule){start, vec_add(start, vec_from_angle(head.angle, length)), radius};
}

void snakes_move(World *world) {
    grid_clear(&world->heads);
    for (Seat seat = 0; seat < world->seat_count; seat++) {
        if (seat + SEATS_AHEAD < world->seat_count) {
            body_prepare_to_follow(world, (Seat)(seat + SEATS_AHEAD));
        }
        Snake *snake = &world->snakes[seat];
        if (!snake->alive) {
            continue;
        }
        Pose before = snake->head;
        snake->head = motion_step_head(&world->motion, before, snake->target);
        snake->move = arena_delta(&world->motion.arena, before.position, snake->head.position);
        snake->turn = angle_offset(before.angle, snake->head.angle);
        grid_add(&world->heads, seat, snake->head.position, (Vec){0});
        body_follow_head(world, seat);
    }
}

NearHead snakes_nearest_head(const World *world, Vec point, Fixed reach) {
    NearHead nearest = {.seat = SEAT_NONE, .distance_squared = INT64_MAX};
    for (GridWalk walk = grid_walk(&world->heads, point, reach); grid_next(&walk);) {
        if (vec_length_squared(walk.offset) <= fixed_squared(reach)) {
            near_head_consider(&nearest, (Seat)walk.item, walk.offset);
        }
    }
    return nearest;
}

uint64_t snake_lot(const World *world, Seat seat, EntityId prize) {
    const Snake *snake = &world->snakes[seat];
    Random random = world_random_for(world, prize);
    uint64_t place =
        (uint64_t)(uint32_t)snake->head.position.x << 32 | (uint32_t)snake->head.position.y;
    uint64_t by_pose = random_mix(random_mix(random_u64(&random) ^ place) + snake->head.angle);

    /* Ghosts can share a pose exactly, and then only their players tell them apart. */
    uint64_t by_player = random_mix(random_u64(&random) + snake->player);
    return by_pose << 32 | (uint32_t)by_player;
}
