/* Following pens, and showing the player's own on the frame in which the drawn head closes it. */
#include "client/core/stage_state.h"

#include <stdlib.h>

#include "base/memory.h"
#include "sim/loop.h"
#include "sim/species.h"

#define FADE_SECONDS 0.35F

/* Snapshots round a trail's points, so a touch must be this deep to be believed. */
#define TOUCH_DEPTH FIXED_MILLI(125)

/* A guess is taken back once the server has laid this many more points, and closed no pen. */
enum { GUESS_PATIENCE_POINTS = 3 };

/* A guess leaves out what is beyond these, which bounds its arithmetic whatever a server sends. */
enum { PIECE_MAX = FIXED(60), WALL_POINTS_MAX = 2000 };

void stage_free_pens(Stage *stage) {
    for (uint32_t i = 0; i < PEN_TRACKS_MAX; i++) {
        free(stage->pens.tracks[i].wall);
    }
    free(stage->pens.ring);
    free(stage->pen_points.items);
}

uint32_t stage_pen_size(const Stage *stage, EntityId snake) {
    uint32_t size = 0;
    for (const PenTrack *pen = stage->pens.tracks; pen < stage->pens.tracks + stage->pens.count;
         pen++) {
        size = pen->seen.snake == snake && !pen->opened ? max_u32(size, pen->seen.size) : size;
    }
    return min_u32(size, UINT16_MAX);
}

/* NULL if there are too many. A place that was used before keeps its memory. */
static PenTrack *add_track(StagePens *pens, const SnakeTrack *snake) {
    if (pens->count == PEN_TRACKS_MAX) {
        return NULL;
    }
    PenTrack *pen = &pens->tracks[pens->count++];
    *pen = (PenTrack){.player = snake->seen.player,
                      .presence = 1,
                      .wall = pen->wall,
                      .wall_capacity = pen->wall_capacity};
    return pen;
}

/* It keeps the wall that it has if the trail does not hold all of this one. */
static void copy_wall(const Arena *arena, PenTrack *pen, const Trail *trail) {
    uint32_t first = trail->newest - pen->seen.newest;
    uint32_t last = trail->newest - pen->seen.oldest;
    if (first >= last || last >= trail->count) {
        return;
    }
    pen->wall_count = last - first + 1;
    pen->wall = memory_reserve(pen->wall, &pen->wall_capacity, pen->wall_count, sizeof(Point));
    Point sum = pen->wall[0] = (Point){0, 0};
    for (uint32_t i = 1; i < pen->wall_count; i++) {
        Point piece =
            point_between(arena, trail_point(trail, first + i - 1), trail_point(trail, first + i));
        pen->wall[i] = point_plus(pen->wall[i - 1], piece);
        sum = point_plus(sum, pen->wall[i]);
    }
    Point centre = point_times(sum, 1 / (float)pen->wall_count);
    for (uint32_t i = 0; i < pen->wall_count; i++) {
        pen->wall[i] = point_minus(pen->wall[i], centre);
    }
    pen->centre = vec_moved(arena, trail_point(trail, first), centre);
}

/* What the snapshots say. */

static void release_guessed_prey(Stage *stage, PenTrack *pen) {
    for (uint32_t i = 0; i < stage->creatures.count && pen->serial != 0; i++) {
        CreatureTrack *creature = track_list_at(&stage->creatures, i);
        creature->guessed_pen = creature->guessed_pen == pen->serial ? 0 : creature->guessed_pen;
    }
    pen->serial = 0;
}

/* A pen that is new to the snapshots bears out the oldest guess. */
static PenTrack *find_track(StagePens *pens, const ViewPen *seen) {
    PenTrack *guess = NULL;
    for (PenTrack *pen = pens->tracks + pens->count; pen-- > pens->tracks;) {
        if (pen->seen.snake == seen->snake && pen->seen.number == seen->number) {
            return pen;
        }
        guess = pen->seen.snake == seen->snake && pen->serial != 0 ? pen : guess;
    }
    return guess;
}

static void see(Stage *stage, const ViewPen *seen, Tick tick) {
    const SnakeTrack *snake = track_list_find(&stage->snakes, seen->snake);
    PenTrack *pen = snake != NULL ? find_track(&stage->pens, seen) : NULL;
    if (pen == NULL && snake != NULL && (pen = add_track(&stage->pens, snake)) != NULL) {
        pen->closed_at = tick;
        pen->cued =
            snake->tracked.is_new || snake->seen.trail.newest - seen->newest > TICKS_PER_SECOND / 4;
        pen->seconds_since_closed = pen->cued ? LONG_AGO : 0;
    }
    if (pen == NULL) {
        return;
    }
    bool has_moved = pen->wall_count == 0 || pen->seen.newest != seen->newest ||
                     pen->seen.oldest != seen->oldest;
    release_guessed_prey(stage, pen);
    pen->seen = *seen;
    pen->listed = true;
    pen->opened = false;
    if (has_moved) {
        copy_wall(&stage->motion.arena, pen, &snake->seen.trail);
    }
}

static bool guess_still_stands(Stage *stage, const PenTrack *pen, const View *view) {
    const SnakeTrack *own = track_list_find(&stage->snakes, view->self.snake);
    return pen->serial != 0 && own != NULL && pen->seen.snake == view->self.snake &&
           (int32_t)(own->seen.trail.newest - pen->seen.newest) < GUESS_PATIENCE_POINTS;
}

void stage_observe_pens(Stage *stage, const View *view) {
    StagePens *pens = &stage->pens;
    for (uint32_t i = 0; i < view->pen_count; i++) {
        see(stage, &view->pens[i], view->tick);
    }
    for (PenTrack *pen = pens->tracks; pen < pens->tracks + pens->count; pen++) {
        if (!pen->listed && !guess_still_stands(stage, pen, view)) {
            release_guessed_prey(stage, pen);
            pen->opened = true;
        }
        pen->listed = false;
    }
}

/* Guessing the player's own, with the simulation's functions. */

/* The trail as it will be once the head has laid so many more points. It ends early at a piece
   that no head could have laid. */
static Trail expect_trail(Stage *stage, const SnakeTrack *own, uint32_t added) {
    const Trail *known = &own->seen.trail;
    StagePens *pens = &stage->pens;
    Trail trail = {.mask = 63, .newest = known->newest + added};
    trail.count = min_u32(known->count + added, WALL_POINTS_MAX);
    while (trail.mask < trail.count) {
        trail.mask = trail.mask * 2 + 1;
    }
    trail.ring = pens->ring =
        memory_reserve(pens->ring, &pens->ring_capacity, trail.mask + 1, sizeof(Vec));
    for (uint32_t back = 0; back < trail.count; back++) {
        uint32_t tick = (added - back) * (uint32_t)stage->motion.lay_ticks - stage->own_lay_phase;
        Vec point =
            back < added ? own->course.poses[tick].position : trail_point(known, back - added);
        pens->ring[(trail.newest - back) & trail.mask] = point;
        if (back > 0 &&
            arena_distance_squared(&stage->motion.arena, point, trail_point(&trail, back - 1)) >
                fixed_squared(min_i32(2 * stage->motion.spacing, PIECE_MAX))) {
            trail.count = back;
        }
    }
    return trail;
}

static uint32_t guess_prey_inside(Stage *stage, const Trail *trail, const Loop *loop,
                                  uint32_t serial) {
    uint32_t count = 0;
    for (uint32_t i = 0; i < stage->creatures.count; i++) {
        CreatureTrack *creature = track_list_at(&stage->creatures, i);
        bool counts =
            !creature->tracked.gone && creature->biter == 0 && creature->guessed_pen == 0 &&
            tick_since(stage->own->time.tick + 1, creature->first_tick) >= PEN_AGE_TICKS &&
            (creature->seen.marks & MARK_SPENT) == 0 && species_of(creature->seen.kind)->is_prey;
        Vec place =
            creature->mover.drawn ? creature->mover.exact.position : creature->seen.position;
        if (counts && loop_encloses(&stage->motion.arena, trail, loop, place)) {
            creature->guessed_pen = serial;
            count++;
        }
    }
    return count;
}

static void try_point(Stage *stage, const SnakeTrack *own, uint32_t added) {
    Trail trail = expect_trail(stage, own, added);
    Fixed to_grow = max_i32(own->seen.growth - (Fixed)added * stage->motion.spacing, 0);
    Loop loop;
    if (stage->pens.count == PEN_TRACKS_MAX ||
        !loop_find(&stage->motion, &trail, max_i32(own->seen.length - to_grow, 0),
                   loop_touching(&stage->rules) - TOUCH_DEPTH, &loop)) {
        return;
    }
    uint32_t size = guess_prey_inside(stage, &trail, &loop, stage->pens.guesses + 1);
    if (size > 0) {
        PenTrack *pen = add_track(&stage->pens, own);
        pen->serial = ++stage->pens.guesses;
        pen->seen =
            (ViewPen){own->tracked.id, 0, trail.newest - (loop.points - 1), trail.newest, size};
        pen->closed_at = own->mover.time.tick;
        copy_wall(&stage->motion.arena, pen, &trail);
    }
}

/* Each point that the drawn head lays ahead of the snapshots is tried once. */
void stage_guess_pens(Stage *stage) {
    const SnakeTrack *own = track_list_find(&stage->snakes, stage->own_snake);
    if (stage->own == NULL || own == NULL || !rules_have_pens(&stage->rules) ||
        own->seen.tick != own->course.first_tick ||
        stage->own_lay_phase >= (uint32_t)stage->motion.lay_ticks) {
        return;
    }
    StagePens *pens = &stage->pens;
    int32_t passed = clamp_i32(tick_since(own->mover.time.tick, own->course.first_tick), 0,
                               (int32_t)own->course.count - 1);
    int32_t laid = (passed + (int32_t)stage->own_lay_phase) / stage->motion.lay_ticks;
    int32_t tried = pens->tried_life == stage->own_snake
                        ? (int32_t)(pens->tried_point - own->seen.trail.newest)
                        : 0;
    for (tried = max_i32(tried, 0); tried < laid;) {
        try_point(stage, own, (uint32_t)++tried);
    }
    pens->tried_life = stage->own_snake;
    pens->tried_point = own->seen.trail.newest + (uint32_t)tried;
}

/* Drawing. */

/* A rival is drawn in the past, and their pen waits for them. */
static bool is_due(Stage *stage, const PenTrack *pen) {
    const SnakeTrack *snake = track_list_find(&stage->snakes, pen->seen.snake);
    return pen->cued || snake == NULL ||
           tick_since(snake->mover.time.tick + 1, pen->closed_at) >= 0;
}

static float seconds_left(Stage *stage, const PenTrack *pen) {
    const SnakeTrack *snake = track_list_find(&stage->snakes, pen->seen.snake);
    if (snake == NULL || pen->opened) {
        return 0;
    }
    float behind = (float)(int32_t)(snake->seen.trail.newest - pen->seen.oldest);
    float spare =
        fixed_to_float(snake->seen.length) / fixed_to_float(stage->motion.spacing) - behind;
    float ahead = (float)tick_since(snake->mover.time.tick, snake->seen.tick);
    return fmaxf(ticks_to_seconds(spare * (float)stage->motion.lay_ticks - ahead), 0);
}

static ScenePen draw_pen(Stage *stage, const PenTrack *pen) {
    Point *points = stage->pen_points.items + stage->pen_points.count;
    Point centre = stage_place(stage, pen->centre);
    for (uint32_t i = 0; i < pen->wall_count; i++) {
        points[i] = point_plus(centre, pen->wall[i]);
    }
    stage->pen_points.count += pen->wall_count;
    return (ScenePen){
        .snake = pen->seen.snake,
        .player = roster_find(&stage->news->roster, pen->player),
        .is_own = pen->player == stage->news->own && pen->player != 0,
        .points = points,
        .point_count = pen->wall_count,
        .centre = centre,
        .size = pen->seen.size,
        .seconds_since_closed = pen->seconds_since_closed,
        .seconds_left = seconds_left(stage, pen),
        .presence = pen->presence,
    };
}

static void remove_faded(StagePens *pens) {
    uint32_t kept = 0;
    for (uint32_t i = 0; i < pens->count; i++) {
        if (pens->tracks[i].presence > 0) {
            PenTrack faded = pens->tracks[kept];
            pens->tracks[kept++] = pens->tracks[i];
            pens->tracks[i] = faded;
        }
    }
    pens->count = kept;
}

static void reserve_walls(Stage *stage) {
    uint32_t points = 0;
    for (uint32_t i = 0; i < stage->pens.count; i++) {
        points += stage->pens.tracks[i].wall_count;
    }
    stage->pen_points.items =
        memory_reserve(stage->pen_points.items, &stage->pen_points.capacity, points, sizeof(Point));
    stage->pen_points.count = 0;
}

void stage_draw_pens(Stage *stage, Scene *scene) {
    StagePens *pens = &stage->pens;
    reserve_walls(stage);
    scene->pens = pens->drawn;
    scene->pen_count = 0;
    float seconds = ticks_to_seconds(stage->elapsed);
    for (PenTrack *pen = pens->tracks; pen < pens->tracks + pens->count; pen++) {
        if (pen->wall_count > 0 && is_due(stage, pen)) {
            if (!pen->cued) {
                stage_cue(
                    stage,
                    (Cue){.type = CUE_PEN, .snake = pen->seen.snake, .amount = pen->seen.size},
                    pen->centre);
            }
            pen->cued = true;
            pens->drawn[scene->pen_count++] = draw_pen(stage, pen);
            pen->seconds_since_closed += seconds;
        }
        pen->presence = pen->opened ? pen->presence - seconds / FADE_SECONDS : 1;
    }
    remove_faded(pens);
}
