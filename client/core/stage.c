#include "client/core/stage_state.h"

#include <stdlib.h>

#include "base/memory.h"

/* How long things move on through a gap in the snapshots before they stop and wait. */
enum { EXTRAPOLATION_TICKS = 15 };

#define CAMERA_GLIDE_TICKS 8.0F
#define CAMERA_GLIDE_MAX 500.0F

Stage *stage_create(const Rules *rules, const Motion *motion, News *news) {
    Stage *stage = memory_new(1, sizeof(Stage));
    stage->rules = *rules;
    stage->motion = *motion;
    stage->news = news;
    stage->snakes.item_size = sizeof(SnakeTrack);
    stage->creatures.item_size = sizeof(CreatureTrack);
    stage->props.item_size = sizeof(PropTrack);
    return stage;
}

void stage_destroy(Stage *stage) {
    if (stage == NULL) {
        return;
    }
    stage_free_snakes(stage);
    stage_free_pens(stage);
    free(stage->creatures.items);
    free(stage->props.items);
    free(stage->scene_snakes.items);
    free(stage->scene_creatures.items);
    free(stage->scene_props.items);
    free(stage->points.items);
    free(stage->bulges.items);
    free(stage);
}

Vec stage_camera(const Stage *stage) {
    return stage->camera.position;
}

void stage_observe(Stage *stage, const Snapshot *snapshot) {
    const View *view = &snapshot->view;
    if (stage->has_observed && tick_since(view->tick, stage->newest_tick) <= 0) {
        return;
    }
    stage_observe_snakes(stage, view);
    stage_observe_creatures(stage, view);
    stage_observe_props(stage, view);
    stage_observe_pens(stage, view);
    stage->has_observed = true;
    stage->newest_tick = view->tick;
    stage->centre = view->self.snake != 0 ? view->self.head.position : snapshot->centre;
    stage->round = view->round;
    stage->own_snake = view->self.snake;
    stage->own_lay_phase = view->self.lay_phase;
}

/* The camera. */

static SnakeTrack *find_player(const Stage *stage, PlayerId player) {
    for (uint32_t i = 0; i < stage->snakes.count && player != 0; i++) {
        SnakeTrack *snake = track_list_at(&stage->snakes, i);
        if (snake->seen.player == player) {
            return snake;
        }
    }
    return NULL;
}

static void set_camera_position(StageCamera *camera, const Arena *arena, Vec position) {
    if (arena->wraps && camera->placed) {
        Vec unwrapped = vec_add(camera->position, arena_delta(arena, camera->position, position));
        camera->laps_x += (unwrapped.x > position.x) - (unwrapped.x < position.x);
        camera->laps_y += (unwrapped.y > position.y) - (unwrapped.y < position.y);
    }
    Point laps = {(float)camera->laps_x * fixed_to_float(arena->width),
                  (float)camera->laps_y * fixed_to_float(arena->height)};
    camera->placed = true;
    camera->position = position;
    camera->point = point_plus(point_from_vec(position), laps);
}

static void move_camera(Stage *stage) {
    StageCamera *camera = &stage->camera;
    const Arena *arena = &stage->motion.arena;
    const SnakeTrack *subject = stage->own_snake != 0
                                    ? track_list_find(&stage->snakes, stage->own_snake)
                                    : find_player(stage, stage->shot.watched);
    EntityId id = subject != NULL ? subject->tracked.id : 0;
    Vec aim = subject != NULL ? subject->mover.shown.position : stage->centre;
    if (camera->placed && (id != camera->subject || (id == 0 && !vec_equal(aim, camera->aim)))) {
        camera->lag = point_between(arena, aim, camera->position);
        camera->lag = point_norm(camera->lag) < CAMERA_GLIDE_MAX ? camera->lag : (Point){0, 0};
    }
    camera->subject = id;
    camera->aim = aim;
    camera->lag = point_times(camera->lag, expf(-stage->elapsed / CAMERA_GLIDE_TICKS));
    camera->lag = point_norm(camera->lag) > 0.01F ? camera->lag : (Point){0, 0};
    set_camera_position(camera, arena, vec_moved(arena, aim, camera->lag));
}

/* Deaths. */

void stage_note_death(Stage *stage, const DeathReport *death) {
    if (stage->death_count < PENDING_DEATHS_MAX) {
        const SnakeTrack *snake = find_player(stage, death->player);
        /* A message that was held up may find the player's next life on the field. */
        bool same_life = snake != NULL && tick_since(snake->first_tick, death->tick) < 0;
        stage->deaths[stage->death_count++] =
            (PendingDeath){*death, same_life ? snake->tracked.id : 0};
    }
}

static void cue_deaths(Stage *stage) {
    uint32_t kept = 0;
    for (uint32_t i = 0; i < stage->death_count; i++) {
        const PendingDeath *death = &stage->deaths[i];
        if (track_list_find(&stage->snakes, death->snake) != NULL) {
            stage->deaths[kept++] = *death;
            continue;
        }
        Cue cue = {.type = CUE_DEATH,
                   .is_own = death->report.player == stage->news->own,
                   .snake = death->snake,
                   .kind = (uint8_t)death->report.cause};
        stage_cue(stage, cue, death->report.contact);
        if (death->report.rival == stage->news->own && stage->news->own != 0) {
            stage_cue(stage,
                      (Cue){.type = CUE_KILL, .is_own = true, .amount = death->report.bounty},
                      death->report.contact);
        }
    }
    stage->death_count = kept;
}

/* One frame. */

static void note_finale(Stage *stage, Scene *scene) {
    const ViewRound *round = &stage->round;
    scene->finale = round->phase == ROUND_PLAYING &&
                    rules_is_finale(&stage->rules, round->elapsed_ticks, round->limit_ticks);
    if (scene->finale && !stage->finale && stage->has_drawn) {
        cues_add(&stage->news->cues, (Cue){.type = CUE_FINALE});
    }
    stage->finale = scene->finale;
}

static void begin_frame(Stage *stage, const Shot *shot) {
    float elapsed = (float)((shot->seconds - stage->shot.seconds) * TICKS_PER_SECOND);
    stage->elapsed = stage->has_drawn ? fmaxf(elapsed, 0) : 0;
    stage->shot = *shot;
    Tick field_limit = stage->newest_tick + (shot->extrapolate ? EXTRAPOLATION_TICKS : 0);
    stage->shot.field_time = instant_earlier(shot->field_time, instant_at(field_limit));
    stage->shot.own_time =
        instant_earlier(shot->own_time, instant_at(stage->newest_tick + COURSE_TICKS_MAX));
}

/* The cues that come from messages have no place of their own. */
static void hand_over_cues(Stage *stage, Scene *scene) {
    Cues *waiting = &stage->news->cues;
    for (uint32_t i = 0; i < waiting->count; i++) {
        stage->cues.items[i] = waiting->items[i];
        if (waiting->items[i].type >= CUE_WAVE) {
            stage->cues.items[i].position = scene->camera;
        }
    }
    scene->cues = stage->cues.items;
    scene->cue_count = waiting->count;
    waiting->count = 0;
}

static void describe_view(const Stage *stage, Scene *scene) {
    const Arena *arena = &stage->motion.arena;
    scene->rules = &stage->rules;
    scene->arena_size = point_from_vec((Vec){arena->width, arena->height});
    scene->wraps = arena->wraps;
    scene->camera = stage->camera.point;
    scene->camera_dot = arena_dot(arena, stage->camera.position);
    scene->seconds = stage->shot.seconds;
    scene->time = stage->own != NULL ? stage->shot.own_time : stage->shot.field_time;
    bool watching = stage->own_snake == 0 && stage->shot.watched != 0;
    scene->watched = watching ? roster_find(&stage->news->roster, stage->shot.watched) : NULL;
    scene->death.contact = stage_place(stage, stage->news->own_death.contact);
}

void stage_draw(Stage *stage, const Shot *shot, Scene *scene) {
    begin_frame(stage, shot);
    stage_move_snakes(stage);
    move_camera(stage);
    stage_guess_pens(stage);
    stage_draw_creatures(stage, scene);
    stage_draw_bodies(stage, scene);
    stage_draw_props(stage, scene);
    stage_draw_pens(stage, scene);
    note_finale(stage, scene);
    cue_deaths(stage);
    news_fill_scene(stage->news, scene);
    describe_view(stage, scene);
    hand_over_cues(stage, scene);
    stage->has_drawn = true;
    stage->own = NULL;
}
