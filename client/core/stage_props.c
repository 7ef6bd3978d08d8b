/* Following props. They do not move, so each is shown as the newest snapshot has it. */
#include "client/core/stage_state.h"

#include "base/memory.h"

static void enter_state(Stage *stage, PropTrack *prop) {
    const ViewProp *seen = &prop->seen;
    prop->seconds_in_state = 0;
    if (seen->kind != PROP_HEADSTONE && seen->kind != PROP_GRASS) {
        CueType type = seen->announced ? CUE_PROP_ANNOUNCED : CUE_PROP_SOLID;
        stage_cue(stage, (Cue){.type = type, .entity = seen->id, .kind = seen->kind},
                  seen->position);
    }
}

/* Burrows are sent from further off than anything else, so one this near cannot have been missed.
 */
static bool was_in_sight(const Stage *stage, const ViewProp *seen) {
    const float burrow_reach = 1150;
    return stage_was_in_view(stage, seen->position) ||
           (seen->kind == PROP_BURROW && stage->has_drawn &&
            distance_between(&stage->motion.arena, stage->centre, seen->position) < burrow_reach);
}

static void see(Stage *stage, const ViewProp *seen, const View *view) {
    PropTrack *prop = track_list_claim(&stage->props, seen->id);
    bool changed = prop->tracked.is_new || prop->seen.announced != seen->announced;
    prop->seen = *seen;
    if (prop->tracked.is_new) {
        /* A burrow that is there as the round begins is as old as the round. */
        uint32_t age = view->round.elapsed_ticks;
        bool is_dated = seen->kind == PROP_BURROW && age < TICKS_PER_SECOND;
        prop->first_tick = view->tick;
        prop->seconds_in_state = is_dated ? ticks_to_seconds((float)age) : LONG_AGO;
    }
    if (changed && was_in_sight(stage, seen)) {
        enter_state(stage, prop);
    }
}

/* Jelly also melts, so it was eaten only if a head has just passed it. */
static void see_jelly_go(Stage *stage, const ViewProp *jelly, Tick tick) {
    float ticks = (float)tick_since(tick, stage->newest_tick);
    float reach = fixed_to_float(jelly->radius) + fixed_to_float(stage->rules.eat_distance) +
                  (ticks + 1) * fixed_to_float(stage->motion.step);
    for (uint32_t i = 0; i < stage->snakes.count; i++) {
        const ViewSnake *snake = &((SnakeTrack *)track_list_at(&stage->snakes, i))->seen;
        if (distance_between(&stage->motion.arena, snake->head.position, jelly->position) < reach) {
            Cue cue = {.type = CUE_JELLY, .entity = jelly->id, .snake = snake->id};
            cue.kind = PROP_JELLY;
            stage_cue(stage, cue, jelly->position);
            return;
        }
    }
}

void stage_observe_props(Stage *stage, const View *view) {
    track_list_begin(&stage->props);
    for (uint32_t i = 0; i < view->prop_count; i++) {
        if (view->props[i].kind < PROP_KIND_COUNT) {
            see(stage, &view->props[i], view);
        }
    }
    for (uint32_t i = 0; i < stage->props.count; i++) {
        PropTrack *prop = track_list_at(&stage->props, i);
        prop->tracked.expired = !prop->tracked.listed;
        if (prop->tracked.expired && prop->seen.kind == PROP_JELLY) {
            see_jelly_go(stage, &prop->seen, view->tick);
        }
    }
    track_list_remove_expired(&stage->props);
}

/* A headstone waits until its snake has been seen to die. */
static bool is_early(const Stage *stage, const PropTrack *prop) {
    return prop->seen.kind == PROP_HEADSTONE && prop->seconds_in_state == 0 &&
           tick_since(stage->shot.field_time.tick, prop->first_tick) < 0;
}

static SceneProp draw_prop(const Stage *stage, const PropTrack *prop) {
    const ViewProp *seen = &prop->seen;
    return (SceneProp){
        .id = seen->id,
        .kind = seen->kind,
        .position = stage_place(stage, seen->position),
        .radius = fixed_to_float(seen->radius),
        .announced = seen->announced,
        .seconds_in_state = prop->seconds_in_state,
        .player = roster_find(&stage->news->roster, seen->player),
        .cause = seen->kind == PROP_HEADSTONE ? death_cause_from_wire(seen->cause) : DEATH_NONE,
    };
}

void stage_draw_props(Stage *stage, Scene *scene) {
    stage->scene_props.items =
        memory_reserve(stage->scene_props.items, &stage->scene_props.capacity, stage->props.count,
                       sizeof(SceneProp));
    uint32_t count = 0;
    for (uint32_t i = 0; i < stage->props.count; i++) {
        PropTrack *prop = track_list_at(&stage->props, i);
        if (!is_early(stage, prop)) {
            prop->seconds_in_state += ticks_to_seconds(stage->elapsed);
            stage->scene_props.items[count++] = draw_prop(stage, prop);
        }
    }
    scene->props = stage->scene_props.items;
    scene->prop_count = count;
}
