/* Laying out snakes' bodies behind their heads. */
#include "client/core/stage_state.h"

#include "base/memory.h"

/* A head's error is spread over at least this much of its body. */
#define ERROR_SPREAD 60.0F

/* A shorter piece would give no direction. */
#define PIECE_MIN 0.75F

/* Walks from the head to the tail. */
typedef struct Stroke {
    const Arena *arena;
    Point *points;
    uint32_t count;
    Vec place;    /* of the last point, in the arena */
    Point offset; /* likewise, from the head and unbroken across seams */
    Point head;   /* in the scene, without its error */
    Point error;  /* of the head */
    float error_spread;
    float drawn, length;
} Stroke;

static inline void stroke_draw_to(Stroke *stroke, Vec place) {
    Point piece = point_between(stroke->arena, stroke->place, place);
    float size = point_norm(piece);
    if (size < PIECE_MIN) {
        return;
    }
    float left = stroke->length - stroke->drawn;
    Point end = point_plus(stroke->offset, left < size ? point_times(piece, left / size) : piece);
    stroke->place = place;
    stroke->offset = end;
    stroke->drawn += size;
    if (stroke->drawn < stroke->error_spread) {
        end = point_plus(end, point_times(stroke->error, 1 - stroke->drawn / stroke->error_spread));
    }
    stroke->points[stroke->count++] = point_plus(stroke->head, end);
}

static bool stroke_is_done(const Stroke *stroke) {
    return stroke->drawn > stroke->length - PIECE_MIN;
}

/* The points that the head is expected to have laid since the newest sighting. */
static void draw_expected_points(const Stage *stage, const SnakeTrack *snake, Stroke *stroke) {
    const Course *course = &snake->course;
    int32_t passed = tick_since(snake->mover.time.tick, course->first_tick);
    if (passed <= 0 || snake->trail.count == 0) {
        return;
    }
    const Motion *motion = &stage->motion;
    float since_last = distance_between(stroke->arena, course->poses[0].position,
                                        trail_point(&snake->seen.trail, 0));
    int32_t phase = (int32_t)clamp_float(since_last / fixed_to_float(motion->step) + 0.5F, 0,
                                         (float)motion->lay_ticks - 1);
    passed = min_i32(passed, (int32_t)course->count - 1);
    for (int32_t index = passed - (passed + phase) % motion->lay_ticks;
         index > 0 && !stroke_is_done(stroke); index -= motion->lay_ticks) {
        stroke_draw_to(stroke, course->poses[index].position);
    }
}

/* Skips the points that the head had yet to lay at its time. */
static uint32_t first_point_behind(const SnakeTrack *snake, const Arena *arena, SightingSpan span) {
    const Trail *trail = &snake->seen.trail;
    uint32_t back = trail->newest - span.after->trail_newest;
    uint32_t surely_laid = min_u32(trail->newest - span.before->trail_newest, trail->count);
    Vec later_head = span.after->pose.position;
    int64_t head_distance = arena_distance_squared(arena, later_head, snake->mover.exact.position);
    while (back < surely_laid &&
           arena_distance_squared(arena, later_head, trail_point(trail, back)) <= head_distance) {
        back++;
    }
    return back;
}

static float body_length(const Stage *stage, const SnakeTrack *snake, SightingSpan span) {
    float seen = mix_float(fixed_to_float(span.before->body_length),
                           fixed_to_float(span.after->body_length), span.share);
    float ahead = instant_since_tick(snake->mover.time, snake->seen.tick);
    float grown = clamp_float(ahead * fixed_to_float(stage->motion.step), 0,
                              fmaxf(fixed_to_float(snake->seen.growth), 0));
    return clamp_float(seen + grown, 2 * PIECE_MIN, fixed_to_float(stage->rules.max_length));
}

static uint32_t draw_points(const Stage *stage, const SnakeTrack *snake, SightingSpan span,
                            float length, Point *points) {
    const Mover *mover = &snake->mover;
    Stroke stroke = {
        .arena = &stage->motion.arena,
        .points = points,
        .count = 1,
        .place = mover->exact.position,
        .head = point_minus(stage_place(stage, mover->shown.position), mover->error),
        .error = mover->error,
        .error_spread = fmaxf(ERROR_SPREAD, 3 * point_norm(mover->error)),
        .length = length,
    };
    points[0] = point_plus(stroke.head, stroke.error);
    draw_expected_points(stage, snake, &stroke);
    const Trail *trail = &snake->seen.trail;
    for (uint32_t back = first_point_behind(snake, stroke.arena, span);
         back < trail->count && !stroke_is_done(&stroke); back++) {
        stroke_draw_to(&stroke, trail_point(trail, back));
    }
    if (stroke.count < 2) {
        Point neck = point_from_vec(vec_from_angle(mover->shown.angle, FIXED(1)));
        points[stroke.count++] = point_minus(points[0], neck);
    }
    return stroke.count;
}

/* A bulge stays where it was eaten, so it is as far from the head as the head has since gone. */
static uint32_t draw_bulges(const Stage *stage, const SnakeTrack *snake, float length,
                            float *bulges) {
    uint32_t count = 0;
    for (uint32_t i = snake->bulge_count; i-- > 0;) {
        float ticks = fmaxf(instant_since(snake->mover.time, snake->bulges[i].time), 0);
        float along = ticks * fixed_to_float(stage->motion.step);
        if (along < length) {
            bulges[count++] = along;
        }
    }
    return count;
}

static SceneSnake draw_body(Stage *stage, const SnakeTrack *snake) {
    SightingSpan span = mover_span(&snake->mover, snake->mover.time);
    float heading = angle_to_radians(snake->mover.shown.angle);
    Point *points = stage->points.items + stage->points.count;
    float *bulges = stage->bulges.items + stage->bulges.count;
    SceneSnake drawn = {
        .id = snake->tracked.id,
        .player = roster_find(&stage->news->roster, snake->seen.player),
        .is_own = snake->tracked.id == stage->own_snake,
        .shielded = snake_track_is_shielded(stage, snake),
        .heading = heading,
        .gaze = heading + snake->gaze,
        .turn_rate = snake->turn_rate,
        .length = fixed_to_float(snake->seen.length),
        .points = points,
        .body_length = body_length(stage, snake, span),
        .bulges = bulges,
        .seconds_since_meal = snake->seconds_since_meal,
    };
    drawn.point_count = draw_points(stage, snake, span, drawn.body_length, points);
    drawn.bulge_count = draw_bulges(stage, snake, drawn.body_length, bulges);
    stage->points.count += drawn.point_count;
    stage->bulges.count += drawn.bulge_count;
    return drawn;
}

static void reserve_frame(Stage *stage) {
    uint32_t snakes = stage->snakes.count;
    uint32_t points = 0;
    for (uint32_t i = 0; i < snakes; i++) {
        const SnakeTrack *snake = track_list_at(&stage->snakes, i);
        points += snake->trail.count + snake->course.count + 2;
    }
    stage->scene_snakes.items = memory_reserve(
        stage->scene_snakes.items, &stage->scene_snakes.capacity, snakes, sizeof(SceneSnake));
    stage->points.items =
        memory_reserve(stage->points.items, &stage->points.capacity, points, sizeof(Point));
    stage->bulges.items = memory_reserve(stage->bulges.items, &stage->bulges.capacity,
                                         snakes * BULGES_MAX, sizeof(float));
    stage->points.count = stage->bulges.count = 0;
}

void stage_draw_bodies(Stage *stage, Scene *scene) {
    reserve_frame(stage);
    scene->snakes = stage->scene_snakes.items;
    scene->snake_count = stage->snakes.count;
    scene->own = NULL;
    for (uint32_t i = 0; i < stage->snakes.count; i++) {
        SnakeTrack *snake = track_list_at(&stage->snakes, i);
        SceneSnake *drawn = &stage->scene_snakes.items[i];
        *drawn = draw_body(stage, snake);
        scene->own = drawn->is_own ? drawn : scene->own;
        if (snake->seen_born && !snake->spawn_cued) {
            snake->spawn_cued = true;
            stage_cue(stage, (Cue){.type = CUE_SPAWN, .snake = drawn->id},
                      snake->mover.shown.position);
        }
    }
}
