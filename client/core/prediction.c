#include "client/core/prediction.h"

/* Enough to cover a packet or two that were lost. Older inputs would come too late anyway. */
enum { INPUTS_REPEATED = 6 };

/* A longer hitch than this is not worth steering through tick by tick. */
enum { CATCH_UP_MAX = COURSE_TICKS_MAX };

/* No target is sent further round than this. A held one then lasts half a second of silence. */
enum { TARGET_OFFSET_MAX = ANGLE_FULL / 3 };

/* A target with this many ticks of hard turning left outlasts a few lost packets. */
enum { SPARE_TURN_TICKS = 12 };

/* A heading that is off by this much for one tick cannot be seen. */
enum { GUESS_MISS_MAX = ANGLE_FULL / 180 };

/* No guess swings the head further than this past a pointer that has stopped. */
enum { DRIFT_MAX = 2 * GUESS_MISS_MAX };

/* Then a guess stands however poor it is, so that no steering sends an input on every tick. */
enum { GUESSES_MENDED_MAX = 2 };

static Angle target_at(const Prediction *prediction, Tick tick, Pose head) {
    uint32_t age = (uint32_t)tick_since(prediction->decided, tick);
    return age < prediction->steered ? prediction->targets[tick % INPUT_HISTORY] : head.angle;
}

static void extend(Prediction *prediction, const Motion *motion) {
    Course *course = &prediction->course;
    while (prediction->snake != 0 && course_falls_short(course, prediction->decided)) {
        Pose head = course_last(course);
        Angle target = target_at(prediction, course_last_tick(course) + 1, head);
        course_append(course, motion_step_head(motion, head, target));
    }
}

/* After a quick respawn, targets that were sent for the last life are still on their way. The
   server steers the new snake by them, and then holds the last. Returns for how many ticks. */
static uint32_t inherit_targets(Prediction *prediction, Tick seen) {
    int32_t ahead = tick_since(prediction->decided, seen);
    if (!prediction->has_sent || tick_since(prediction->newest_sent, seen) <= 0 || ahead <= 0 ||
        ahead > INPUT_HISTORY) {
        return 0;
    }
    Angle held = prediction->targets[prediction->newest_sent % INPUT_HISTORY];
    for (Tick tick = prediction->decided; tick_since(tick, prediction->newest_sent) > 0; tick--) {
        prediction->targets[tick % INPUT_HISTORY] = held;
    }
    return (uint32_t)ahead;
}

bool prediction_rebase(Prediction *prediction, const Motion *motion, const View *view) {
    /* Between rounds nothing moves, and a target that was sent would steer the next life. */
    EntityId snake = view->round.phase != ROUND_OVER ? view->self.snake : 0;
    bool changed = snake != prediction->snake;
    if (changed) {
        prediction->steered = snake != 0 ? inherit_targets(prediction, view->tick) : 0;
    }
    prediction->snake = snake;
    course_start(&prediction->course, view->tick, view->self.head);
    if (prediction->started) {
        extend(prediction, motion);
    }
    return changed && snake != 0;
}

/* The clock was set rather than steered. The last target holds across the jump. */
static void jump_to(Prediction *prediction, Tick tick) {
    Angle held = prediction->targets[prediction->decided % INPUT_HISTORY];
    for (uint32_t i = 0; i < INPUT_HISTORY; i++) {
        prediction->targets[i] = held;
    }
    prediction->started = true;
    prediction->has_guess = false;
    prediction->decided = prediction->changed = tick;
    prediction->course.count = 1;
}

/* The same turn, with no doubt about its side. Given a target that is nearly behind the head, a
   server whose heading is one late input off would turn the other way. */
static Angle unambiguous(const Motion *motion, Pose head, Angle target) {
    return angle_turn_toward(head.angle, target, max_i32(TARGET_OFFSET_MAX, motion->max_turn));
}

/* While both are far round on one side, the head turns as hard for the old target as for the new.
   Keeping the old one saves packets. */
static bool is_same_hard_turn(const Motion *motion, Pose head, Angle held, Angle target) {
    int32_t old = angle_offset(head.angle, held);
    int32_t wanted = angle_offset(head.angle, target);
    return (old > 0) == (wanted > 0) && abs_i32(old) <= TARGET_OFFSET_MAX &&
           min_i32(abs_i32(old), abs_i32(wanted)) >= SPARE_TURN_TICKS * motion->max_turn;
}

/* The next tick can make good half a tick's turn. */
static bool is_close_enough(const Motion *motion, Pose head, Angle guess, Angle target) {
    int32_t miss = angle_offset(angle_turn_toward(head.angle, guess, motion->max_turn),
                                angle_turn_toward(head.angle, target, motion->max_turn));
    return abs_i32(miss) <= min_i32(motion->max_turn / 2, GUESS_MISS_MAX);
}

/* What the server steers by on the next tick, unless it is told otherwise. */
static Angle standing_target(const Prediction *prediction) {
    return prediction->targets[(prediction->decided + prediction->has_guess) % INPUT_HISTORY];
}

/* The next tick's target: the standing one if that will do, since it needs no packet. */
static Angle choose_target(const Prediction *prediction, const Motion *motion, Pose head,
                           Angle wish) {
    Angle target = unambiguous(motion, head, wish);
    Angle standing = standing_target(prediction);
    bool will_do = prediction->has_guess ? prediction->guesses_mended >= GUESSES_MENDED_MAX ||
                                               is_close_enough(motion, head, standing, target)
                                         : is_same_hard_turn(motion, head, standing, target);
    return prediction->steered > 0 && will_do ? standing : target;
}

/* A mean of the last few steps, since a hand trembles. A wish that stops has no drift at once. */
static void follow_drift(Prediction *prediction, const Motion *motion, Angle wish) {
    int32_t most = min_i32(motion->max_turn, DRIFT_MAX);
    int32_t step = clamp_i32(angle_offset(prediction->wish, wish), -most, most);
    prediction->drift = step != 0 ? (prediction->drift + step) / 2 : 0;
    prediction->wish = wish;
}

static void decide_next(Prediction *prediction, const Motion *motion, Steering *steering,
                        Microseconds now) {
    Tick next = prediction->decided + 1;
    bool mends_guess = false;
    if (prediction->snake != 0) {
        Pose head = course_last(&prediction->course);
        Angle wish = steering_step(steering, motion, head, now);
        Angle target = choose_target(prediction, motion, head, wish);
        if (prediction->steered == 0 || target != standing_target(prediction)) {
            prediction->changed = next;
            mends_guess = prediction->has_guess;
        }
        prediction->targets[next % INPUT_HISTORY] = target;
        prediction->steered = min_u32(prediction->steered + 1, INPUT_HISTORY);
        follow_drift(prediction, motion, wish);
    }
    prediction->guesses_mended = mends_guess ? prediction->guesses_mended + 1 : 0;
    prediction->has_guess = false;
    prediction->decided = next;
}

void prediction_decide(Prediction *prediction, const Motion *motion, Steering *steering, Tick tick,
                       Microseconds now) {
    int32_t due = tick_since(tick, prediction->decided);
    if (!prediction->started || due < 0 || due > CATCH_UP_MAX) {
        jump_to(prediction, tick);
        extend(prediction, motion);
    }
    while (prediction->decided != tick) {
        decide_next(prediction, motion, steering, now);
        extend(prediction, motion);
    }
}

Angle prediction_look_ahead(const Prediction *prediction, const Motion *motion, Steering steering,
                            Microseconds now, Course *course) {
    *course = prediction->course;
    Pose head = course_last(course);
    Angle wish = steering_step(&steering, motion, head, now);
    if (course_falls_short(course, prediction->decided + 1)) {
        Angle target = choose_target(prediction, motion, head, wish);
        course_append(course, motion_step_head(motion, head, target));
    }
    return wish;
}

/* A wish that moves on by itself, as in a lap, is known. Only a hand has to be guessed. */
void prediction_guess_next(Prediction *prediction, const Motion *motion, Steering steering,
                           Microseconds now) {
    Pose head = course_last(&prediction->course);
    Angle wish = steering_step(&steering, motion, head, now);
    Angle last = prediction->targets[prediction->decided % INPUT_HISTORY];
    prediction->targets[(prediction->decided + 1) % INPUT_HISTORY] =
        wish != prediction->wish ? unambiguous(motion, head, wish)
                                 : angle_add(last, prediction->drift);
    prediction->has_guess = true;
}

void prediction_fill_packet(Prediction *prediction, InputPacket *packet) {
    Tick newest = packet->newest_tick = prediction->decided + prediction->has_guess;

    /* A slow frame may have decided more ticks than are usually repeated. */
    int32_t unsent = tick_since(prediction->decided, prediction->newest_sent) + 1;
    packet->count = min_u32(prediction->steered,
                            (uint32_t)clamp_i32(unsent, INPUTS_REPEATED, 2 * INPUTS_REPEATED)) +
                    prediction->has_guess;
    if (packet->count > 0) {
        prediction->has_sent = true;
        prediction->newest_sent = newest;
    }
    for (uint32_t i = 0; i < packet->count; i++) {
        packet->targets[i] = prediction->targets[(newest - i) % INPUT_HISTORY];
    }
}
