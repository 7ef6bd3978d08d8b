#include "client/core/steering_state.h"

#include <string.h>

#include "bot/bot.h"
#include "client/core/point.h"

/* Two keys that are let go within this of each other were let go together. */
#define RELEASE_GRACE MILLISECONDS(90)

/* A press becomes a drag when it moves this many units, or lasts this many ticks. */
#define DRAG_DISTANCE 12.0F
enum { DRAG_TICKS = 15 };

/* A pointer this close to the head gives no usable direction. */
#define POINTER_DEAD_ZONE 8.0F

/* One that is not held may come to rest anywhere on the head. */
#define RESTING_DEAD_ZONE 20.0F

/* A turn key turns hard for as long as a tap lasts. */
enum { HARD_TURN_TICKS = 9 };

/* A turn key that comes down again within this was pressed twice. */
#define DOUBLE_PRESS MILLISECONDS(200)

static void aim(Steering *steering, Angle target) {
    steering->mode = STEER_MODE_TARGET;
    steering->target = target;
}

/* Keys. */

static bool is_turn_key(SteerKey key) {
    return key == STEER_TURN_LEFT || key == STEER_TURN_RIGHT;
}

/* Of two opposite keys, the later one wins. */
static int32_t key_axis(const Steering *steering, SteerKey positive, SteerKey negative) {
    uint32_t plus = steering->pressed[positive];
    uint32_t minus = steering->pressed[negative];
    return (plus > minus) - (minus > plus);
}

static int32_t held_turn(const Steering *steering) {
    return key_axis(steering, STEER_TURN_LEFT, STEER_TURN_RIGHT);
}

static bool held_direction(const Steering *steering, Angle *target) {
    int32_t x = key_axis(steering, STEER_RIGHT, STEER_LEFT);
    int32_t y = key_axis(steering, STEER_UP, STEER_DOWN);
    if (x == 0 && y == 0) {
        return false;
    }
    static const int32_t EIGHTHS[3][3] = {{5, 6, 7}, {4, 0, 0}, {3, 2, 1}};
    *target = angle_add(0, EIGHTHS[y + 1][x + 1] * (ANGLE_FULL / 8));
    return true;
}

static Tap take_tap(Steering *steering) {
    Tap tap = steering->taps[0];
    steering->tap_count--;
    memmove(steering->taps, steering->taps + 1, steering->tap_count * sizeof(Tap));
    return tap;
}

static void press(Steering *steering, SteerKey key, Microseconds now) {
    steering->pressed[key] = ++steering->presses;
    Tap tap = {0};
    if (is_turn_key(key)) {
        tap.turn = held_turn(steering);
        tap.tight =
            tap.turn == steering->last_turn && now - steering->turn_released_at < DOUBLE_PRESS;
    } else {
        held_direction(steering, &tap.target);
        steering->key_released = false;
    }
    if (steering->tap_count == TAPS_MAX) {
        take_tap(steering);
    }
    steering->taps[steering->tap_count++] = tap;
}

void steering_key(Steering *steering, SteerKey key, bool down, Microseconds now) {
    if (key >= STEER_KEY_COUNT || down == (steering->pressed[key] != 0)) {
        return;
    }
    if (down) {
        press(steering, key, now);
        return;
    }
    steering->pressed[key] = 0;
    if (is_turn_key(key)) {
        steering->last_turn = key == STEER_TURN_LEFT ? 1 : -1;
        steering->turn_released_at = now;
    } else {
        steering->key_released = true;
        steering->released_at = now;
    }
}

/* False if no key is down. */
static bool follow_held_keys(Steering *steering) {
    Angle target;
    if (held_direction(steering, &target)) {
        aim(steering, target);
        return true;
    }
    if (held_turn(steering) != 0) {
        steering->mode = STEER_MODE_TURNING;
        steering->lap = (Lap){0};
        return true;
    }
    return false;
}

static void settle_released_keys(Steering *steering, Microseconds now) {
    if (steering->key_released &&
        (int64_t)(now - steering->released_at) >= (int64_t)RELEASE_GRACE) {
        steering->key_released = false;
        if (steering->mode == STEER_MODE_TARGET) {
            follow_held_keys(steering);
        }
    }
}

/* Another device has spoken since those keys. */
static void overrule_keys(Steering *steering) {
    steering->tap_count = 0;
    steering->key_released = false;
}

void steering_set_target(Steering *steering, Angle target) {
    overrule_keys(steering);
    aim(steering, target);
}

/* The stick. */

static bool is_stick_out(const Steering *steering) {
    return steering->stick.x != 0 || steering->stick.y != 0;
}

static Angle direction_of(Point point) {
    return angle_from_radians(atan2f(point.y, point.x));
}

void steering_stick(Steering *steering, Point stick, float dead_zone) {
    if (!(point_norm(stick) > dead_zone)) {
        steering->stick = (Point){0, 0};
    } else if (stick.x != steering->stick.x || stick.y != steering->stick.y) {
        steering->stick = stick;
        steering_set_target(steering, direction_of(stick));
    }
}

/* The pointer. */

static Vec place_under_pointer(const Steering *steering) {
    return vec_add(steering->camera, point_to_vec(steering->pointer));
}

void steering_pointer_down(Steering *steering, Point offset) {
    overrule_keys(steering);
    steering->mode = STEER_MODE_DESTINATION;
    steering->pointer_held = true;
    steering->pointer_ticks = 0;
    steering->pointer = steering->pointer_origin = offset;
    steering->destination = place_under_pointer(steering);
}

void steering_pointer_move(Steering *steering, Point offset) {
    if (!steering->pointer_held) {
        return;
    }
    steering->pointer = offset;
    if (point_norm(point_minus(offset, steering->pointer_origin)) > DRAG_DISTANCE) {
        overrule_keys(steering);
        steering->mode = STEER_MODE_DRAGGING;
    }
}

void steering_pointer_up(Steering *steering) {
    steering->pointer_held = false;
    if (steering->mode == STEER_MODE_DRAGGING) {
        steering->mode = STEER_MODE_DESTINATION;
        steering->destination = place_under_pointer(steering);
    }
}

void steering_follow(Steering *steering, Point offset) {
    overrule_keys(steering);
    steering->mode = STEER_MODE_FOLLOWING;
    steering->pointer = offset;
}

void steering_pointer_rests(Steering *steering, Point offset) {
    if (steering->mode == STEER_MODE_FOLLOWING || steering->mode == STEER_MODE_DRAGGING) {
        steering->pointer = offset;
    }
}

bool steering_is_following(const Steering *steering) {
    return steering->mode == STEER_MODE_FOLLOWING && steering->tap_count == 0;
}

/* The snake keeps to the way that the pointer last showed. */
void steering_stop_following(Steering *steering) {
    if (steering->mode == STEER_MODE_FOLLOWING) {
        Point way = point_minus(steering->pointer, steering->drawn_head);
        steering->mode = point_norm(way) > RESTING_DEAD_ZONE ? STEER_MODE_TARGET : STEER_MODE_NONE;
        steering->target = direction_of(way);
    }
}

bool steering_is_held(const Steering *steering) {
    Angle target;
    return held_direction(steering, &target) || held_turn(steering) != 0 || is_stick_out(steering);
}

void steering_release_all(Steering *steering) {
    steering_stop_following(steering);
    memset(steering->pressed, 0, sizeof steering->pressed);
    steering->key_released = false;
    steering->stick = (Point){0, 0};
    steering_pointer_up(steering);
}

bool steering_destination(const Steering *steering, Vec *destination) {
    bool dragging = steering->mode == STEER_MODE_DRAGGING;
    *destination = dragging ? place_under_pointer(steering) : steering->destination;
    return dragging || steering->mode == STEER_MODE_DESTINATION ||
           steering->mode == STEER_MODE_CIRCLING;
}

void steering_begin_life(Steering *steering) {
    bool follows = steering_is_following(steering);
    overrule_keys(steering);
    steering->mode = follows ? STEER_MODE_FOLLOWING : STEER_MODE_NONE;
    if (steering->pointer_held) {
        steering->mode = STEER_MODE_DRAGGING;
    } else if (!follow_held_keys(steering) && is_stick_out(steering)) {
        aim(steering, direction_of(steering->stick));
    }
}

/* One tick. */

/* Well to the side, so that the turn goes on even if the server misses an input. */
static Angle turning_target(Pose head, int32_t turn) {
    return angle_add(head.angle, turn * ANGLE_QUARTER);
}

static void keep_turning(Steering *steering, const Motion *motion, Pose head) {
    int32_t turn = held_turn(steering);
    if (turn == 0) {
        if (!follow_held_keys(steering)) {
            aim(steering, head.angle);
        }
        return;
    }
    if (turn != steering->lap.turn) {
        steering->lap = lap_plan(&steering->around, motion, head, turn);
        steering->lap_ticks = 0;
    }
    bool hard = steering->lap.radius == 0 || ++steering->lap_ticks < HARD_TURN_TICKS;
    if (!hard) {
        lap_follow_prey(&steering->lap, &steering->around, motion);
    }
    steering->target = hard ? turning_target(head, turn) : lap_target(&steering->lap, motion, head);
}

static void follow_pointer(Steering *steering, Pose head, float dead_zone) {
    Point way = point_minus(steering->pointer, steering->drawn_head);
    steering->target = point_norm(way) > dead_zone ? direction_of(way) : head.angle;
}

static void head_for_destination(Steering *steering, const Motion *motion, Pose head) {
    int64_t arrived = fixed_squared(max_i32(2 * motion->step, FIXED(4)));
    if (arena_distance_squared(&motion->arena, head.position, steering->destination) < arrived) {
        steering->mode = STEER_MODE_CIRCLING;
    }
    steering->target = bot_aim_at(motion, head, steering->destination);
}

static void follow_tap(Steering *steering, const Motion *motion, Pose head) {
    Tap tap = take_tap(steering);
    aim(steering, tap.turn != 0 ? turning_target(head, tap.turn) : tap.target);
    if (tap.turn != 0) {
        steering->mode = STEER_MODE_TURNING;
        steering->lap = tap.tight ? (Lap){.turn = tap.turn}
                                  : lap_plan(&steering->around, motion, head, tap.turn);
        steering->lap_ticks = 0;
    }
}

static void follow_mode(Steering *steering, const Motion *motion, Pose head) {
    switch (steering->mode) {
    case STEER_MODE_TURNING:
        keep_turning(steering, motion, head);
        break;
    case STEER_MODE_DESTINATION:
        head_for_destination(steering, motion, head);
        break;
    case STEER_MODE_CIRCLING:
        steering->target = bot_aim_around(motion, head, steering->destination);
        break;
    case STEER_MODE_DRAGGING:
        follow_pointer(steering, head, POINTER_DEAD_ZONE);
        break;
    case STEER_MODE_FOLLOWING:
        follow_pointer(steering, head, RESTING_DEAD_ZONE);
        break;
    default:
        break;
    }
}

Angle steering_step(Steering *steering, const Motion *motion, Pose head, Microseconds now) {
    bool pressing = steering->pointer_held && steering->mode >= STEER_MODE_DESTINATION;
    if (pressing && ++steering->pointer_ticks >= DRAG_TICKS) {
        steering->mode = STEER_MODE_DRAGGING;
    }
    if (steering->tap_count > 0) {
        follow_tap(steering, motion, head);
    } else {
        settle_released_keys(steering, now);
        follow_mode(steering, motion, head);
    }
    return steering->mode != STEER_MODE_NONE ? steering->target : head.angle;
}
