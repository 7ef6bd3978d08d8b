#include "sim/lifecycle.h"

#include "sim/body.h"
#include "sim/culling.h"
#include "sim/pens.h"
#include "sim/population.h"
#include "sim/props.h"
#include "sim/snakes.h"

enum {
    TRIES = 64,
    /* In body radii: the room kept to either side of a lane, and to walls for turning. */
    LANE_RADII = 3,
    WALL_RADII = 10
};

void lifecycle_begin(World *world, Seat seat, const SnakeDef *def) {
    Snake *snake = &world->snakes[seat];
    snake->alive = true;
    snake->id = world_new_id(world);
    snake->head = def->head;
    snake->target = def->head.angle;
    snake->length = def->length != 0 ? def->length : world->rules.start_length;
    snake->best_length = max_i32(snake->best_length, snake->length);
    snake->hunger = def->hunger != 0 ? def->hunger * HUNGER_PER_FIXED : HUNGER_FULL;
    snake->growth = 0;
    snake->meals = 0;
    snake->respawn_ticks = 0;
    grid_add(&world->heads, seat, snake->head.position, (Vec){0});
    body_lay_straight(world, seat);
    culling_disturb(world, snake->head.position, snake->length);
    population_welcome(world, seat);
}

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

/* The squared distance to the nearest snake that is in the way, or whose way it is in. The search
   ends once that is known to be no more than `to_beat`, which in a crowd is almost at once. */
static int64_t clearance_squared(const World *world, const Start *start, int64_t to_beat) {
    Vec head = start->head.position;
    int64_t room = INT64_MAX;
    Vec reach = reach_of(start->lane.b, start->lane.radius);
    for (PieceWalk walk = body_walk(world, head, reach, SEAT_NONE);
         room > to_beat && body_next_piece(&walk);) {
        int64_t distance = vec_length_squared(walk.piece.a);
        if (distance < room && capsules_overlap(&start->lane, &walk.piece)) {
            room = distance;
        }
    }
    Fixed meeting_reach = 2 * (start->lane_length + start->lane.radius);
    for (GridWalk walk = grid_walk(&world->heads, head, meeting_reach);
         room > to_beat && grid_next(&walk);) {
        int64_t distance = vec_length_squared(vec_scale(walk.offset, 1, 2));
        if (distance < room) {
            Capsule theirs =
                snake_lane(world, (Seat)walk.item, head, start->lane_length, start->lane.radius);
            room = capsules_overlap(&start->with_body, &theirs) ? distance : room;
        }
    }
    return room;
}

/* In a crowd no start is clear of every snake: then the roomiest must do, under the shield. */
static bool find_start(World *world, Pose *head) {
    int64_t best_room = -1;
    for (int i = 0; i < TRIES && best_room != INT64_MAX; i++) {
        Start start = draw_start(world);
        int64_t room =
            is_open_ground(world, &start) ? clearance_squared(world, &start, best_room) : -1;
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
        lifecycle_begin(world, seat, &def);
        snake->shield_ticks = unpaced_ticks(world->rules.shield_seconds);
        world_emit(world, EVENT_SPAWN, snake->id, def.head.position)->seat = seat;
    }
}

void lifecycle_spawn_due(World *world) {
    for (Seat seat = 0; seat < world->seat_count; seat++) {
        Snake *snake = &world->snakes[seat];
        if (snake->respawn_ticks == 1) {
            spawn(world, seat);
        } else {
            count_down(&snake->respawn_ticks);
        }
    }
}

static void end_life(World *world, Seat seat) {
    Snake *snake = &world->snakes[seat];
    snake->alive = false;
    snake->shield_ticks = 0;
    snake->turn = 0;
    snake->pen_count = snake->loopless_points = 0;
    grid_remove(&world->heads, seat);
    body_remove(world, seat);
    population_disown(world, seat);
}

void lifecycle_kill(World *world, const Crash *crash) {
    Snake *snake = &world->snakes[crash->seat];
    snake->deaths++;
    snake->last_cause = (uint8_t)crash->cause;
    Event *event = world_emit(world, EVENT_DEATH, snake->id, crash->point);
    event->seat = crash->seat;
    event->other_seat = crash->rival;
    event->cause = crash->cause;

    /* The head may have ended its move inside what it hit, but it began it in the open. */
    Vec grave = arena_wrap(&world->motion.arena, vec_sub(snake->head.position, snake->move));
    props_add_headstone(world, grave, snake->player, crash->cause);
    population_free_meals(world, crash->seat);
    end_life(world, crash->seat);
}

void lifecycle_await_respawn(World *world, Seat seat) {
    if (!world->spawns_off) {
        world->snakes[seat].respawn_ticks = max_u32(1, unpaced_ticks(world->rules.respawn_seconds));
    }
}

void lifecycle_leave(World *world, Seat seat) {
    Snake *snake = &world->snakes[seat];
    if (snake->alive) {
        end_life(world, seat);
    }
    pens_forget_seat(world, seat);
    *snake = (Snake){.body.ring = snake->body.ring};
}

/* Rounded up, so that a bar never outlasts its time. */
static int32_t hunger_per_tick(const World *world, Fixed length) {
    int64_t rate = (int64_t)species_snake_appetite(&world->rules, length) * world->motion.pace;
    int64_t bar_ticks = (int64_t)world->rules.hunger_seconds * TICKS_PER_SECOND;
    int64_t drain = (rate * HUNGER_PER_FIXED + bar_ticks - 1) / bar_ticks;
    return drain < HUNGER_FULL ? (int32_t)drain : HUNGER_FULL;
}

void lifecycle_age(World *world) {
    for (Seat seat = 0; seat < world->seat_count; seat++) {
        Snake *snake = &world->snakes[seat];
        if (!snake->alive) {
            continue;
        }
        snake->alive_ticks++;
        count_down(&snake->shield_ticks);
        snake->hunger = max_i32(0, snake->hunger - hunger_per_tick(world, snake->length));
        if (snake->hunger == 0) {
            lifecycle_kill(world, &(Crash){seat, SEAT_NONE, DEATH_HUNGER, snake->head.position});
        }
    }
}
