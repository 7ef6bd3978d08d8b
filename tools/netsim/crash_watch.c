#include "tools/netsim/crash_watch.h"

#include <stdlib.h>

#include "base/memory.h"
#include "sim/inspect.h"

/* A killer that is drawn further than this from where it should be was not seen. */
#define TOLERANCE 10.0F

/* A head that goes less than this share of its way in a frame has stopped. */
#define STOPPED_PACE 0.25F

enum {
    WARNING_TICKS = 6,     /* 100 ms */
    SAME_CRASH_TICKS = 6,  /* a contact that is broken for no longer than this goes on */
    CRASH_WAIT_TICKS = 30, /* for the frames of a client that has fallen behind the server */
    FRAMES_KEPT = 1024,    /* enough for that wait at the highest frame rate */
    TICKS_KEPT = 8,
    TOUCHES_MAX = 16,
};

/* One segment of a rival's drawn spine. It starts so far from the own head. */
typedef struct DrawnPiece {
    EntityId snake;
    Point start, way;
} DrawnPiece;

/* What was drawn around the own head. */
typedef struct Frame {
    Instant time;
    EntityId own;
    Point head;
    DrawnPiece *pieces;
    uint32_t piece_count, piece_capacity;

    /* Within TOLERANCE of the snout. Snakes and props share one range of ids, and the wall is 0. */
    EntityId touches[TOUCHES_MAX];
    uint32_t touch_count;
    bool at_hazard; /* one of those could kill */
    bool sunk;      /* the snout is in one that could, and heads further in */
} Frame;

typedef struct TrueHead {
    EntityId snake;
    Vec position;
} TrueHead;

typedef struct TrueCrash {
    bool pending, on_rival;
    Tick tick;
    EntityId own, killer;
    Vec piece[WARNING_TICKS + 1]; /* where the piece that killed was, so many ticks earlier */
} TrueCrash;

/* A run of frames in which the drawn head had crashed. */
typedef struct ShownCrash {
    EntityId own;
    Instant ended;
    bool counts, came_true;
} ShownCrash;

struct CrashWatch {
    Tally *tally;
    Arena arena;
    Frame frames[FRAMES_KEPT];
    uint32_t frame_count;
    TrueHead *heads; /* TICKS_KEPT for each seat */
    uint32_t seats;
    TrueCrash crash;

    ShownCrash *shown;
    uint32_t shown_count, shown_capacity;
    EntityId last_dead;
    Tick last_death;
};

CrashWatch *crash_watch_create(Tally *tally) {
    CrashWatch *watch = memory_new(1, sizeof(CrashWatch));
    watch->tally = tally;
    return watch;
}

void crash_watch_destroy(CrashWatch *watch) {
    for (uint32_t i = 0; i < FRAMES_KEPT; i++) {
        free(watch->frames[i].pieces);
    }
    free(watch->heads);
    free(watch->shown);
    free(watch);
}

static float dot(Point a, Point b) {
    return a.x * b.x + a.y * b.y;
}

static Point nearest_to_origin(Point start, Point way) {
    float along = dot(way, way) > 0 ? -dot(start, way) / dot(way, way) : 0;
    return point_plus(start, point_times(way, clamp_float(along, 0, 1)));
}

/* What was drawn. */

/* `gap` is between the snout and the thing's surface. */
static void note_thing(Frame *frame, EntityId id, float gap, bool is_deadly, bool is_ahead) {
    if (gap > TOLERANCE) {
        return;
    }
    bool is_listed = frame->touch_count > 0 && frame->touches[frame->touch_count - 1] == id;
    if (!is_listed && frame->touch_count < TOUCHES_MAX) {
        frame->touches[frame->touch_count++] = id;
    }
    frame->at_hazard |= is_deadly;
    frame->sunk |= is_deadly && is_ahead && gap < 0;
}

static void note_rival(Frame *frame, const Scene *scene, const SceneSnake *rival) {
    const Rules *rules = scene->rules;
    float touching = fixed_to_float(rules->snout_radius + rules->body_radius);
    bool is_deadly = rules->rivals == RIVALS_DEADLY && !rival->shielded && !scene->own->shielded;
    Point facing = {cosf(scene->own->heading), sinf(scene->own->heading)};

    /* Two heads close at twice the speed of one, and the own one may be drawn wrongly too. */
    float step =
        fixed_to_float(fixed_mul(rules->snake_speed, rules_pace(rules))) / TICKS_PER_SECOND;
    float reach = touching + TOLERANCE + 4 * WARNING_TICKS * step;
    for (uint32_t i = 0; i + 1 < rival->point_count; i++) {
        DrawnPiece piece = {rival->id, scene_offset(scene, frame->head, rival->points[i]),
                            point_minus(rival->points[i + 1], rival->points[i])};
        if (fabsf(piece.start.x) - fabsf(piece.way.x) > reach ||
            fabsf(piece.start.y) - fabsf(piece.way.y) > reach) {
            continue;
        }
        frame->pieces = memory_reserve(frame->pieces, &frame->piece_capacity,
                                       frame->piece_count + 1, sizeof(DrawnPiece));
        frame->pieces[frame->piece_count++] = piece;

        /* As in the rules, a head that is run into from behind has hit nothing. */
        Point nearest = nearest_to_origin(piece.start, piece.way);
        note_thing(frame, rival->id, point_norm(nearest) - touching, is_deadly,
                   dot(nearest, facing) >= 0);
    }
}

static void note_scene(Frame *frame, const Scene *scene) {
    *frame = (Frame){scene->time, scene->own->id, scene->own->points[0], frame->pieces,
                     .piece_capacity = frame->piece_capacity};
    float snout = fixed_to_float(scene->rules->snout_radius);
    if (!scene->wraps) {
        float to_wall = fminf(scene->arena_size.x / 2 - fabsf(frame->head.x),
                              scene->arena_size.y / 2 - fabsf(frame->head.y));
        note_thing(frame, 0, to_wall - snout, true, true);
    }
    for (uint32_t i = 0; i < scene->snake_count; i++) {
        if (!scene->snakes[i].is_own) {
            note_rival(frame, scene, &scene->snakes[i]);
        }
    }
    for (uint32_t i = 0; i < scene->prop_count; i++) {
        const SceneProp *prop = &scene->props[i];
        float distance = point_norm(scene_offset(scene, frame->head, prop->position));
        note_thing(frame, prop->id, distance - prop->radius - snout,
                   prop_death_cause(prop->kind) != DEATH_NONE && !prop->announced, true);
    }
}

/* Crashes that were shown. */

static bool has_stopped(const Scene *scene, const Frame *before, const Frame *frame) {
    float speed = fixed_to_float(fixed_mul(scene->rules->snake_speed, rules_pace(scene->rules)));
    float due = speed * ticks_to_seconds(instant_since(frame->time, before->time));
    return before->own == frame->own &&
           point_norm(scene_offset(scene, before->head, frame->head)) < STOPPED_PACE * due;
}

/* A shown crash is true if the snake was dead by its end. Either may be heard of first. */
static void match_last_death(CrashWatch *watch) {
    for (uint32_t i = watch->shown_count; i-- > 0;) {
        ShownCrash *shown = &watch->shown[i];
        if (instant_since_tick(shown->ended, watch->last_death) < -SAME_CRASH_TICKS) {
            return;
        }
        shown->came_true |= shown->own == watch->last_dead;
    }
}

static void note_shown_crash(CrashWatch *watch, const Frame *frame, bool counting) {
    const ShownCrash *last = watch->shown_count > 0 ? &watch->shown[watch->shown_count - 1] : NULL;
    if (last == NULL || last->own != frame->own ||
        instant_since(frame->time, last->ended) > SAME_CRASH_TICKS) {
        watch->shown = memory_reserve(watch->shown, &watch->shown_capacity, watch->shown_count + 1,
                                      sizeof(ShownCrash));
        watch->shown[watch->shown_count++] = (ShownCrash){frame->own, .counts = counting};
    }
    watch->shown[watch->shown_count - 1].ended = frame->time;
    match_last_death(watch);
}

void crash_watch_frame(CrashWatch *watch, const Scene *scene, bool counting) {
    const Frame *before = &watch->frames[(watch->frame_count - 1) % FRAMES_KEPT];
    Frame *frame = &watch->frames[watch->frame_count++ % FRAMES_KEPT];
    note_scene(frame, scene);
    bool has_crashed = frame->sunk || (frame->at_hazard && has_stopped(scene, before, frame));
    if (has_crashed && scene->round.phase != ROUND_OVER) {
        note_shown_crash(watch, frame, counting);
    }
}

/* Crashes that happened. */

static bool touched_killer(const CrashWatch *watch, const TrueCrash *crash) {
    const Frame *nearest = NULL;
    float gap = 1;
    for (uint32_t i = 0; i < min_u32(watch->frame_count, FRAMES_KEPT); i++) {
        const Frame *frame = &watch->frames[i];
        float apart = fabsf(instant_since_tick(frame->time, crash->tick));
        if (frame->own == crash->own && apart < gap) {
            gap = apart;
            nearest = frame;
        }
    }
    for (uint32_t i = 0; nearest != NULL && i < nearest->touch_count; i++) {
        if (nearest->touches[i] == crash->killer) {
            return true;
        }
    }
    return false;
}

static bool shows_piece(const Arena *arena, const Frame *frame, const TrueCrash *crash,
                        float earlier) {
    uint32_t whole = min_u32((uint32_t)earlier, WARNING_TICKS - 1);
    Point back = point_between(arena, crash->piece[whole], crash->piece[whole + 1]);
    Point place =
        point_plus(point_from_vec(crash->piece[whole]), point_times(back, earlier - (float)whole));
    Scene field = {.arena_size = point_from_vec((Vec){arena->width, arena->height}),
                   .wraps = arena->wraps};
    Point from_head = scene_offset(&field, frame->head, place);
    for (uint32_t i = 0; i < frame->piece_count; i++) {
        const DrawnPiece *piece = &frame->pieces[i];
        Point miss = nearest_to_origin(point_minus(piece->start, from_head), piece->way);
        if (piece->snake == crash->killer && point_norm(miss) <= TOLERANCE) {
            return true;
        }
    }
    return false;
}

static bool showed_piece_throughout(const CrashWatch *watch, const TrueCrash *crash) {
    bool showed = false;
    for (uint32_t i = 0; i < min_u32(watch->frame_count, FRAMES_KEPT); i++) {
        const Frame *frame = &watch->frames[i];
        float earlier = -instant_since_tick(frame->time, crash->tick);
        if (frame->own == crash->own && earlier >= 0 && earlier <= WARNING_TICKS) {
            if (!shows_piece(&watch->arena, frame, crash, earlier)) {
                return false;
            }
            showed = true;
        }
    }
    return showed;
}

static void settle_crash(CrashWatch *watch) {
    TrueCrash *crash = &watch->crash;
    if (crash->pending) {
        crash->pending = false;
        Tally *tally = watch->tally;
        tally->crashes_total++;
        tally->crashes_unseen += !touched_killer(watch, crash);
        tally->rival_crashes_total += crash->on_rival;
        tally->rival_crashes_unseen += crash->on_rival && !showed_piece_throughout(watch, crash);
    }
}

static TrueHead *true_head(const CrashWatch *watch, Seat seat, Tick tick) {
    return &watch->heads[(size_t)seat * TICKS_KEPT + tick % TICKS_KEPT];
}

static void note_heads(CrashWatch *watch, Tick tick, const World *world) {
    uint32_t seats = rules_seats(world_rules(world));
    if (seats != watch->seats) {
        free(watch->heads);
        watch->heads = memory_new((size_t)seats * TICKS_KEPT, sizeof(TrueHead));
        watch->seats = seats;
    }
    for (uint32_t seat = 0; seat < seats; seat++) {
        SnakeInfo snake = world_inspect_snake(world, (Seat)seat);
        *true_head(watch, (Seat)seat, tick) = (TrueHead){snake.id, snake.head.position};
    }
}

static EntityId prop_at(World *world, const Arena *arena, Vec contact) {
    const View *view = world_view_all(world);
    EntityId found = 0;
    float nearest = INFINITY;
    for (uint32_t i = 0; i < view->prop_count; i++) {
        const ViewProp *prop = &view->props[i];
        float gap = distance_between(arena, contact, prop->position) - fixed_to_float(prop->radius);
        if (prop_death_cause(prop->kind) != DEATH_NONE && gap < nearest) {
            nearest = gap;
            found = prop->id;
        }
    }
    return found;
}

/* The contact is on the rival's skin. Its spine is a radius further on, along the line from where
   the snout began its move. That may have been under the skin, if a shield has just run out. */
static Vec spine_under(const Motion *motion, const Rules *rules, Pose head, Vec contact) {
    Vec move = vec_from_angle(head.angle, motion->step);
    Vec inward = arena_delta(&motion->arena, vec_sub(head.position, move), contact);
    Fixed depth = vec_dot(inward, move) >= 0 ? rules->body_radius : -rules->body_radius;
    Point offset =
        point_times(point_from_vec(inward),
                    fixed_to_float(depth) / fmaxf(point_norm(point_from_vec(inward)), 1e-3F));
    return vec_moved(&motion->arena, contact, offset);
}

/* A piece of a body never moves. Until it was laid, it was the rival's head. */
static void trace_piece(CrashWatch *watch, const World *world, const Event *death) {
    TrueCrash *crash = &watch->crash;
    Motion motion = motion_from_rules(world_rules(world));
    Vec spine = spine_under(&motion, world_rules(world),
                            world_inspect_snake(world, death->seat).head, death->position);
    bool is_laid = true;
    float nearest = fixed_to_float(motion.step);
    for (uint32_t earlier = 0; earlier <= WARNING_TICKS; earlier++) {
        const TrueHead *head = true_head(watch, death->other_seat, crash->tick - earlier);
        float distance = distance_between(&motion.arena, head->position, spine);
        bool was_there = head->snake == crash->killer;
        is_laid &= !(was_there && nearest < fixed_to_float(motion.step) && distance > nearest);
        nearest = was_there ? fminf(nearest, distance) : nearest;
        crash->piece[earlier] = is_laid || !was_there ? spine : head->position;
    }
}

static void note_crash(CrashWatch *watch, Tick tick, World *world, const Event *death) {
    settle_crash(watch);
    watch->arena = rules_arena(world_rules(world));
    watch->crash = (TrueCrash){.pending = true,
                               .on_rival = death->cause == DEATH_RIVAL,
                               .tick = tick,
                               .own = watch->last_dead};
    if (death->cause == DEATH_RIVAL) {
        watch->crash.killer = world_inspect_snake(world, death->other_seat).id;
        trace_piece(watch, world, death);
    } else if (death->cause != DEATH_WALL) {
        watch->crash.killer = prop_at(world, &watch->arena, death->position);
    }
}

void crash_watch_step(CrashWatch *watch, Tick tick, World *world, Seat seat, Events events,
                      bool counting) {
    note_heads(watch, tick, world);
    if (tick_since(tick, watch->crash.tick) > CRASH_WAIT_TICKS) {
        settle_crash(watch);
    }
    for (uint32_t i = 0; i < events.count; i++) {
        const Event *event = &events.items[i];
        if (event->seat != seat || event->type != EVENT_DEATH) {
            continue;
        }
        watch->last_dead = world_inspect_snake(world, seat).id;
        watch->last_death = tick;
        match_last_death(watch);
        if (event->cause != DEATH_HUNGER && counting) {
            note_crash(watch, tick, world, event);
        }
    }
}

void crash_watch_finish(CrashWatch *watch) {
    settle_crash(watch);
    for (uint32_t i = 0; i < watch->shown_count; i++) {
        watch->tally->phantom_crashes += watch->shown[i].counts && !watch->shown[i].came_true;
    }
}
