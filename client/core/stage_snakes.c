/* Following snakes' heads, and keeping their trails. */
#include "client/core/stage_state.h"

#include <stdlib.h>
#include <string.h>

#include "base/memory.h"

/* The eyes and the measured turn settle in about this many ticks. */
#define GAZE_TICKS 4.0F

/* A rival's target is not known, so its eyes look as far round as it will turn in this time. */
#define GAZE_LEAD_SECONDS 0.2F

/* Room for what the tail has passed since the time at which a far snake is drawn. */
enum { SPARE_POINTS = 32 };

static bool continues(const KeptTrail *kept, const Trail *trail) {
    uint32_t added = trail->newest - kept->newest;
    return kept->count > 0 && added < trail->count &&
           vec_equal(trail_point(trail, added), kept->ring[kept->newest & kept->mask]);
}

static void make_room(KeptTrail *kept, uint32_t count) {
    if (kept->ring != NULL && count <= kept->mask) {
        return;
    }
    KeptTrail old = *kept;
    for (kept->mask = 63; kept->mask < count;) {
        kept->mask = kept->mask * 2 + 1;
    }
    kept->ring = memory_new(kept->mask + 1, sizeof(Vec));
    for (uint32_t back = 0; old.ring != NULL && back < old.count; back++) {
        kept->ring[(old.newest - back) & kept->mask] = old.ring[(old.newest - back) & old.mask];
    }
    free(old.ring);
}

static void kept_trail_update(KeptTrail *kept, const Trail *trail) {
    make_room(kept, trail->count + SPARE_POINTS);
    uint32_t added = trail->newest - kept->newest;
    uint32_t known = continues(kept, trail) ? min_u32(kept->count + added, kept->mask + 1) : 0;
    uint32_t copied = known >= trail->count ? added : trail->count;
    for (uint32_t back = 0; back < copied; back++) {
        kept->ring[(trail->newest - back) & kept->mask] = trail_point(trail, back);
    }
    kept->newest = trail->newest;
    kept->count = max_u32(known, trail->count);
}

static void see_first(Stage *stage, SnakeTrack *snake, const ViewSnake *seen, bool is_own) {
    snake->seen = *seen;
    snake->first_tick = seen->tick;
    snake->seconds_since_meal = LONG_AGO;
    snake->seen_born = seen->shielded && (is_own ? stage->has_observed
                                                 : stage_was_in_view(stage, seen->head.position));
}

static void see_changes(Stage *stage, SnakeTrack *snake, const ViewSnake *seen) {
    snake->meals_unexplained = seen->meals - snake->seen.meals;
    if (seen->length < snake->seen.length && snake->trail.count > 0) {
        uint32_t back = (uint32_t)max_i32(seen->length / stage->motion.spacing, 0);
        Vec tail = trail_point(&snake->seen.trail, min_u32(back, snake->trail.count - 1));
        stage_cue(stage, (Cue){.type = CUE_TAIL_BITTEN, .snake = seen->id}, tail);
    }
}

static void see(Stage *stage, const View *view, const ViewSnake *seen) {
    SnakeTrack *snake = track_list_claim(&stage->snakes, seen->id);
    bool is_own = seen->id == view->self.snake;
    Sighting sighting = {
        .tick = seen->tick,
        .pose = is_own && seen->tick == view->tick ? view->self.head : seen->head,
        .trail_newest = seen->trail.newest,
        .body_length = seen->length - seen->growth,
    };
    snake->meals_unexplained = 0;
    if (!mover_add_sighting(&snake->mover, sighting)) {
        return;
    }
    if (snake->tracked.is_new) {
        see_first(stage, snake, seen, is_own);
    }
    see_changes(stage, snake, seen);
    KeptTrail *kept = &snake->trail;
    kept_trail_update(kept, &seen->trail);
    snake->seen = *seen;
    snake->seen.trail = (Trail){kept->ring, kept->mask, kept->newest, kept->count};
    course_start(&snake->course, sighting.tick, sighting.pose);
}

void stage_observe_snakes(Stage *stage, const View *view) {
    track_list_begin(&stage->snakes);
    for (uint32_t i = 0; i < view->snake_count; i++) {
        see(stage, view, &view->snakes[i]);
    }
    track_list_end(&stage->snakes, view->tick);
}

void stage_free_snakes(Stage *stage) {
    for (uint32_t i = 0; i < stage->snakes.count; i++) {
        free(((SnakeTrack *)track_list_at(&stage->snakes, i))->trail.ring);
    }
    free(stage->snakes.items);
}

bool snake_track_is_shielded(const Stage *stage, const SnakeTrack *snake) {
    float age = ticks_to_seconds(instant_since_tick(snake->mover.time, snake->first_tick));
    bool run_out = snake->seen_born && age >= fixed_to_float(stage->rules.shield_seconds);
    return snake->seen.shielded && !run_out;
}

static void drop_bulge(SnakeTrack *snake, uint32_t index) {
    snake->bulge_count--;
    memmove(&snake->bulges[index], &snake->bulges[index + 1],
            (snake->bulge_count - index) * sizeof(Bulge));
}

void snake_track_swallow(SnakeTrack *snake, EntityId prey) {
    if (snake->bulge_count == BULGES_MAX) {
        drop_bulge(snake, 0);
    }
    snake->bulges[snake->bulge_count++] = (Bulge){prey, snake->mover.time};
    snake->seconds_since_meal = 0;
}

void snake_track_unswallow(SnakeTrack *snake, EntityId prey) {
    for (uint32_t i = 0; i < snake->bulge_count; i++) {
        if (snake->bulges[i].prey == prey) {
            drop_bulge(snake, i);
            return;
        }
    }
}

static void advance(Stage *stage, SnakeTrack *snake, Instant time) {
    Mover *mover = &snake->mover;
    bool was_drawn = mover->drawn;
    Angle facing = mover->shown.angle;
    mover_advance(mover, &stage->motion.arena, &snake->course, time, stage->elapsed);
    if (was_drawn && stage->elapsed > 0) {
        float turned = (float)angle_offset(facing, mover->shown.angle) * RADIANS_PER_ANGLE;
        snake->turn_rate = mix_float(turned / ticks_to_seconds(stage->elapsed), snake->turn_rate,
                                     expf(-stage->elapsed / GAZE_TICKS));
    }
    snake->gaze = snake->turn_rate * GAZE_LEAD_SECONDS;
    snake->seconds_since_meal += ticks_to_seconds(stage->elapsed);
}

static void move_own(Stage *stage, SnakeTrack *snake) {
    snake->course = *stage->shot.own_course;
    forecast_crash(stage, snake);
    snake->mover.nearness = 1;
    advance(stage, snake,
            instant_earlier(stage->shot.own_time, instant_at(course_last_tick(&snake->course))));
    int32_t to_turn = angle_offset(snake->mover.shown.angle, stage->shot.own_target);
    snake->gaze = (float)to_turn * RADIANS_PER_ANGLE;
}

static void move_other(Stage *stage, SnakeTrack *snake) {
    Instant time = stage_time_for(stage, &snake->mover);
    if (stage->shot.extrapolate) {
        /* Creatures near the own head react to this one until that head's time. */
        forecast_snake(stage, snake, stage->shot.own_time.tick + 1);
    }
    advance(stage, snake, instant_earlier(time, instant_at(course_last_tick(&snake->course))));
    if (snake->tracked.gone && tick_since(time.tick + 1, snake->tracked.gone_tick) >= 0) {
        snake->tracked.expired = true;
        free(snake->trail.ring);
    }
}

void stage_move_snakes(Stage *stage) {
    SnakeTrack *own = track_list_find(&stage->snakes, stage->own_snake);
    own = stage->shot.own_course != NULL && own != NULL && !own->tracked.gone ? own : NULL;
    if (own != NULL) {
        move_own(stage, own);
        stage->own = &own->mover;
    }
    for (uint32_t i = 0; i < stage->snakes.count; i++) {
        SnakeTrack *snake = track_list_at(&stage->snakes, i);
        if (snake != own) {
            move_other(stage, snake);
        }
    }
    track_list_remove_expired(&stage->snakes);
    if (own != NULL) {
        own = track_list_find(&stage->snakes, stage->own_snake);
        stage->own = &own->mover;
    }
}
