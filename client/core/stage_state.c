/* Where and when the stage shows a thing. Every part of the stage asks this, and it calls none. */
#include "client/core/stage_state.h"

/* Distances from the own head, in that head's steps. Nothing beyond the first can reach it within
   the time that separates it from the snapshots. */
#define NEAR_STEPS 60.0F
#define FAR_STEPS 170.0F

/* On its way between the two times, a thing's own time runs no slower or faster than this. */
#define SLOWEST_PACE 0.6F
#define FASTEST_PACE 1.8F

/* Beyond the screen's corners. A replay holds the whole arena, which is not all to be heard. */
#define CUE_REACH 1100.0F

Point stage_place(const Stage *stage, Vec place) {
    const StageCamera *camera = &stage->camera;
    return point_plus(camera->point, point_between(&stage->motion.arena, camera->position, place));
}

void stage_cue(Stage *stage, Cue cue, Vec place) {
    cue.position = stage_place(stage, place);
    cue.is_own |= cue.snake != 0 && cue.snake == stage->own_snake;
    if (cue.is_own || point_norm(point_minus(cue.position, stage->camera.point)) < CUE_REACH) {
        cues_add(&stage->news->cues, cue);
    }
}

bool stage_was_in_view(const Stage *stage, Vec place) {
    Vec offset = arena_delta(&stage->motion.arena, stage->centre, place);
    return stage->has_drawn && abs_i32(offset.x) < FIXED(VIEW_WIDTH / 2) &&
           abs_i32(offset.y) < FIXED(VIEW_HEIGHT / 2);
}

bool stage_is_past_wall(const Stage *stage, Vec place, Fixed radius) {
    const Arena *arena = &stage->motion.arena;
    return !arena->wraps && (abs_i32(place.x) + radius > arena->width / 2 ||
                             abs_i32(place.y) + radius > arena->height / 2);
}

static float wanted_nearness(const Stage *stage, const Mover *mover) {
    if (stage->own == NULL || !stage->shot.carry_forward) {
        return 0;
    }
    Vec place = mover->drawn ? mover->shown.position : mover_sighting(mover, 0)->pose.position;
    float distance = distance_between(&stage->motion.arena, stage->own->shown.position, place) -
                     fixed_to_float(stage->rules.eat_distance);
    float steps = distance / fixed_to_float(stage->motion.step);
    return clamp_float((FAR_STEPS - steps) / (FAR_STEPS - NEAR_STEPS), 0, 1);
}

Instant stage_time_for(const Stage *stage, Mover *mover) {
    float gap = fmaxf(instant_since(stage->shot.own_time, stage->shot.field_time), 1);
    float wanted = wanted_nearness(stage, mover);
    float change = clamp_float(wanted - mover->nearness, (SLOWEST_PACE - 1) * stage->elapsed / gap,
                               (FASTEST_PACE - 1) * stage->elapsed / gap);
    mover->nearness = mover->drawn ? mover->nearness + change : wanted;
    return instant_add(stage->shot.field_time, gap * mover->nearness);
}
