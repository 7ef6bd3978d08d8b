#include "sim/arrivals.h"

#include "sim/body.h"
#include "sim/props.h"
#include "sim/snakes.h"

enum {
    TRIES = 64,
    /* In body radii: the room kept to either side of a lane, and to walls for turning. */
    LANE_RADII = 3,
    WALL_RADII = 10
};

/* A possible start. Its capsules are relative to the head. */
typedef struct Start {
    Pose head;
    Fixed lane_length;
    Capsule lane;      /* ahead of the head */
    Capsule with_body; /* the lane, and the front of the body too */
} Start;

static Fixed wall_margin(const World *world) {
    return min_i32(WALL_RADII * world->rules.body_radius, world_shorter_side(world) / 8);
}

static Start draw_start(World *world) {
    Start start = {.head.position = world_random_point(world, wall_margin(world))};
    start.head.angle = (Angle)random_below(&world->random, ANGLE_FULL);
    Fixed wanted = world->motion.step * (Fixed)unpaced_ticks(world->rules.lane_seconds);
    start.lane_length = min_i32(wanted, world_shorter_side(world) / 2);
    Fixed behind = min_i32(world->rules.start_length, world_shorter_side(world) / 4);
    Fixed radius = LANE_RADII * world->rules.body_radius;
    start.lane = (Capsule){{0}, vec_from_angle(start.head.angle, start.lane_length), radius};
    start.with_body = (Capsule){vec_from_angle(start.head.angle, -behind), start.lane.b, radius};
    return start;
}

static bool is_open_ground(const World *world, const Start *start) {
    Vec head = start->head.position;
    return world_is_inside(world, vec_add(head, start->with_body.b), wall_margin(world)) &&
           world_is_inside(world, vec_add(head, start->with_body.a), 0) &&
           !props_solid_meets(world, head, &start->with_body);
}

static int64_t nearer(int64_t distance_squared, Vec offset) {
    return vec_length_squared(offset) < distance_squared ? vec_length_squared(offset)
                                                         : distance_squared;
}

/* The squared distance to the nearest snake that is in the way, or whose way it is in. */
static int64_t elbow_room(const World *world, const Start *start) {
    Vec head = start->head.position;
    int64_t room = INT64_MAX;
    Vec reach = reach_of(start->lane.b, start->lane.radius);
    for (PieceWalk walk = body_walk(world, head, reach, SEAT_NONE); body_next_piece(&walk);) {
        if (capsules_overlap(&start->lane, &walk.piece)) {
            room = nearer(room, walk.piece.a);
        }
    }
    Fixed meeting_reach = 2 * (start->lane_length + start->lane.radius);
    for (GridWalk walk = grid_walk(&world->heads, head, meeting_reach); grid_next(&walk);) {
        Capsule theirs =
            snake_lane(world, (Seat)walk.item, head, start->lane_length, start->lane.radius);
        if (capsules_overlap(&start->with_body, &theirs)) {
            room = nearer(room, vec_scale(walk.offset, 1, 2));
        }
    }
    return room;
}

/* In a crowd no start is clear of every snake: then the roomiest must do, under the shield. */
static bool find_start(World *world, Pose *head) {
    int64_t best_room = -1;
    for (int i = 0; i < TRIES && best_room != INT64_MAX; i++) {
        Start start = draw_start(world);
        int64_t room = is_open_ground(world, &start) ? elbow_room(world, &start) : -1;
        if (room > best_room) {
            best_room = room;
            *head = start.head;
        }
    }
    return best_room >= 0;
}

static void spawn(World *world, Seat seat) {
    Snake *snake = &world->snakes[seat];
    SnakeDef def = {.hunger = snake->deaths > 0 ? world->rules.respawn_hunger : FIXED_ONE};
    if (find_start(world, &def.head)) {
        snake_begin_life(world, seat, &def);
        snake->shield_ticks = unpaced_ticks(world->rules.shield_seconds);
        world_emit(world, EVENT_SPAWN, snake->id, def.head.position)->seat = seat;
    }
}

void arrivals_spawn_due(World *world) {
    for (Seat seat = 0; seat < world->seat_count; seat++) {
        Snake *snake = &world->snakes[seat];
        if (snake->respawn_ticks == 1) {
            spawn(world, seat);
        } else {
            count_down(&snake->respawn_ticks);
        }
    }
}
