/* Guessing what has happened since the newest snapshot, with the simulation's own functions. */
#include "client/core/stage_state.h"

#include "sim/species.h"

enum { HEADS_MAX = 8 };

/* A creature's forecast is made for this much longer than it must be, to last until the next
   snapshot. */
enum { SPARE_TICKS = TICKS_PER_SNAPSHOT };

/* A rival's turn is expected to fall to a half in this many ticks, to a third in twice that, and
   so on. That is the least-squares fit to the bots' play. */
enum { TURN_HALVING_TICKS = 5 };

/* But those who are about to collide often reverse a hard turn. Over a short time, a guess between
   going on and reversing is within a body's radius of either. */
enum { HEDGED_HALVING_TICKS = 2, HEDGED_TICKS_MAX = 13 };

/* Over a longer time no guess is. Within reach of the own head, a false alarm then costs a swerve
   and a missed one costs a life. So a turn toward that head is expected to last longer, and a turn
   away to end sooner. */
enum { TOWARD_HALVING_TICKS = 12, AWAY_HALVING_TICKS = 1 };

/* Snapshots round positions, so only a hit that is this deep is certain. */
#define CRASH_DEPTH FIXED_MILLI(750)

/* A forecast leaves out what is beyond these, which bounds its work and its arithmetic whatever a
   server sends. */
enum { STRIDE_MAX = FIXED(40), SOLID_SIZE_MAX = FIXED(2000) };

static void add_solid(const Stage *stage, Solids *solids, Capsule solid) {
    if (solids->count < SOLIDS_MAX && solid.radius < SOLID_SIZE_MAX &&
        arena_distance_squared(&stage->motion.arena, solid.a, solid.b) <
            fixed_squared(SOLID_SIZE_MAX)) {
        solids->items[solids->count++] = solid;
    }
}

static void gather_props(const Stage *stage, Solids *solids) {
    for (uint32_t i = 0; i < stage->props.count; i++) {
        const ViewProp *prop = &((PropTrack *)track_list_at(&stage->props, i))->seen;
        if (prop_death_cause(prop->kind) != DEATH_NONE && !prop->announced &&
            arena_distance_squared(&stage->motion.arena, solids->centre, prop->position) <
                fixed_squared(solids->reach + prop->radius)) {
            add_solid(stage, solids, (Capsule){prop->position, prop->position, prop->radius});
        }
    }
}

/* The part of a body that will still be there after so many ticks. */
static void gather_body(const Stage *stage, const SnakeTrack *snake, int32_t ticks,
                        Solids *solids) {
    const Motion *motion = &stage->motion;
    const Trail *trail = &snake->seen.trail;
    int64_t staying = (int64_t)snake->seen.length - snake->seen.growth -
                      max_i32(ticks * motion->step - snake->seen.growth, 0);
    int64_t pieces = staying / motion->spacing - 1;
    Fixed reach = solids->reach + stage->rules.body_radius + motion->spacing;
    for (uint32_t back = 0; back < pieces && back + 1 < trail->count; back++) {
        Vec point = trail_point(trail, back);
        Vec offset = arena_delta(&motion->arena, solids->centre, point);
        Fixed clear = max_i32(abs_i32(offset.x), abs_i32(offset.y)) - reach;
        if (clear > 0) {
            /* A body cannot come nearer by more than its length. */
            back += (uint32_t)(clear / (motion->spacing + FIXED(1)));
        } else {
            add_solid(stage, solids,
                      (Capsule){point, trail_point(trail, back + 1), stage->rules.body_radius});
        }
    }
}

static int32_t turn_halving_ticks(const Stage *stage, const SnakeTrack *snake, int32_t ticks) {
    if (stage->own == NULL || stage->rules.rivals != RIVALS_DEADLY) {
        return TURN_HALVING_TICKS;
    }
    if (ticks <= HEDGED_TICKS_MAX) {
        return HEDGED_HALVING_TICKS;
    }
    Pose head = snake->seen.head;
    Vec to_own = arena_delta(&stage->motion.arena, head.position, stage->own->exact.position);
    Fixed reach =
        min_i32(ticks, COURSE_TICKS_MAX) * stage->motion.step + 4 * stage->rules.body_radius;
    if (vec_length_squared(to_own) > fixed_squared(reach)) {
        return TURN_HALVING_TICKS;
    }
    bool own_on_left = angle_offset(head.angle, vec_angle(to_own)) > 0;
    return own_on_left == (snake->seen.turn > 0) ? TOWARD_HALVING_TICKS : AWAY_HALVING_TICKS;
}

void forecast_snake(const Stage *stage, SnakeTrack *snake, Tick until) {
    Course *course = &snake->course;
    if (course->count == 1) {
        snake->turn_halving_ticks =
            turn_halving_ticks(stage, snake, max_i32(tick_since(until, course->first_tick), 0));
    }
    int32_t halving = snake->turn_halving_ticks;
    while (course_falls_short(course, until)) {
        Pose head = course_last(course);
        int32_t turn = snake->seen.turn * halving / (halving + (int32_t)course->count);
        course_append(course, motion_step_head(&stage->motion, head, angle_add(head.angle, turn)));
    }
}

/* The own head. */

static bool hits_solid(const Stage *stage, const Solids *solids, Vec head) {
    for (uint32_t i = 0; i < solids->count; i++) {
        Capsule solid = capsule_from(&stage->motion.arena, head, solids->items[i]);
        Fixed reach = max_i32(solid.radius + stage->rules.snout_radius - CRASH_DEPTH, 0);
        if (segment_distance_squared(solid.a, solid.b, (Vec){0, 0}) < fixed_squared(reach)) {
            return true;
        }
    }
    return false;
}

/* Only bodies that are known stop the head. A guessed one would often stop it for nothing. */
void forecast_crash(const Stage *stage, SnakeTrack *snake) {
    Course *course = &snake->course;
    int32_t ticks = (int32_t)course->count;
    Solids solids;
    solids.count = 0;
    solids.centre = course->poses[course->count / 2].position;
    solids.reach = (ticks / 2 + 1) * stage->motion.step + stage->rules.snout_radius;
    gather_props(stage, &solids);
    bool rivals_deadly = stage->rules.rivals == RIVALS_DEADLY;
    for (uint32_t i = 0; i < stage->snakes.count && rivals_deadly && !snake->seen.shielded; i++) {
        const SnakeTrack *rival = track_list_at(&stage->snakes, i);
        if (rival != snake && !rival->tracked.gone && !rival->seen.shielded) {
            gather_body(stage, rival, ticks, &solids);
        }
    }
    for (uint32_t i = 1; i < course->count; i++) {
        Vec head = course->poses[i].position;
        if (stage_is_past_wall(stage, head, stage->rules.snout_radius) ||
            hits_solid(stage, &solids, head)) {
            course->count = i + 1;
        }
    }
}

/* Creatures. */

/* The nearest few, nearest first. */
typedef struct Heads {
    const Course *courses[HEADS_MAX];
    int64_t distances[HEADS_MAX];
    uint32_t count;
} Heads;

static void add_head(Heads *heads, const Course *course, int64_t distance) {
    if (heads->count == HEADS_MAX && distance >= heads->distances[HEADS_MAX - 1]) {
        return;
    }
    heads->count = min_u32(heads->count + 1, HEADS_MAX);
    uint32_t place = heads->count - 1;
    for (; place > 0 && heads->distances[place - 1] > distance; place--) {
        heads->courses[place] = heads->courses[place - 1];
        heads->distances[place] = heads->distances[place - 1];
    }
    heads->courses[place] = course;
    heads->distances[place] = distance;
}

static Heads gather_heads(const Stage *stage, Vec centre, Fixed reach) {
    Heads heads = {0};
    for (uint32_t i = 0; i < stage->snakes.count; i++) {
        const SnakeTrack *snake = track_list_at(&stage->snakes, i);
        int64_t distance =
            arena_distance_squared(&stage->motion.arena, centre, snake->seen.head.position);
        if (!snake->tracked.gone && distance < fixed_squared(reach)) {
            add_head(&heads, &snake->course, distance);
        }
    }
    return heads;
}

/* Returns the square of its distance, which is INT64_MAX if there is none. */
static int64_t nearest_head(const Stage *stage, const Heads *heads, Tick tick, Vec place,
                            Vec *head) {
    int64_t nearest = INT64_MAX;
    for (uint32_t i = 0; i < heads->count; i++) {
        Vec position = course_at_tick(heads->courses[i], tick).position;
        int64_t distance = arena_distance_squared(&stage->motion.arena, place, position);
        if (distance < nearest) {
            nearest = distance;
            *head = position;
        }
    }
    return nearest;
}

/* Awareness is a secret, but a calm creature's is less than the distance to the nearest head. */
static Fixed likely_awareness(const Stage *stage, const Heads *heads, const ViewCreature *seen) {
    Fixed share = stage->round.night != 0 ? stage->rules.night_awareness : FIXED_ONE;
    Fixed least = fixed_mul(stage->rules.mouse_awareness_min, share);
    Fixed most = fixed_mul(stage->rules.mouse_awareness_max, share);
    Vec head;
    int64_t nearest = nearest_head(stage, heads, seen->tick, seen->position, &head);
    if (nearest < fixed_squared(most)) {
        most = (Fixed)square_root((uint64_t)nearest);
    }
    return most > least ? least + (most - least) / 2 : 0;
}

static Heads heads_feared(const Stage *stage, const ViewCreature *seen,
                          const CreatureForecast *run) {
    if (!species_of(seen->kind)->is_prey) {
        return (Heads){0};
    }
    const Rules *rules = &stage->rules;
    Fixed notice = seen->state == CREATURE_FLEE
                       ? fixed_mul(rules->mouse_awareness_max, rules->mouse_awareness_drop_max)
                       : rules->mouse_awareness_max;
    Fixed closing = run->ticks * (stage->motion.step + run->step);
    return gather_heads(stage, seen->position, notice + closing);
}

static void gather_blockers(const Stage *stage, Solids *solids) {
    gather_props(stage, solids);
    for (uint32_t i = 0; i < stage->snakes.count; i++) {
        const SnakeTrack *snake = track_list_at(&stage->snakes, i);
        if (!snake->tracked.gone) {
            gather_body(stage, snake, 0, solids);
        }
    }
}

/* Returns the heads that it may meet. */
static Heads begin_run(const Stage *stage, CreatureTrack *creature, int32_t ticks) {
    const ViewCreature *seen = &creature->seen;
    CreatureForecast *run = &creature->run;
    run->made_at = stage->newest_tick;
    run->ticks = min_i32(ticks + SPARE_TICKS, COURSE_TICKS_MAX);
    run->step = min_i32(motion_step_of(&stage->motion, seen->run_speed), STRIDE_MAX);
    run->velocity = (Vec){clamp_i32(seen->velocity.x, -STRIDE_MAX, STRIDE_MAX),
                          clamp_i32(seen->velocity.y, -STRIDE_MAX, STRIDE_MAX)};
    run->flees_from = seen->state == CREATURE_FLEE ? 0 : UINT32_MAX;
    Heads heads = heads_feared(stage, seen, run);
    bool calm = seen->state == CREATURE_PAUSE || seen->state == CREATURE_WALK;
    run->awareness = calm ? likely_awareness(stage, &heads, seen) : 0;
    run->solids.count = 0;
    run->solids.centre = seen->position;
    Fixed stride =
        heads.count > 0 ? run->step : abs_i32(run->velocity.x) + abs_i32(run->velocity.y);
    run->solids.reach = run->ticks * stride + stage->rules.mouse_radius;
    if (stride > 0) {
        gather_blockers(stage, &run->solids);
    }
    course_start(&run->course, seen->tick, mover_sighting(&creature->mover, 0)->pose);
    return heads;
}

static Vec next_move(const Stage *stage, CreatureForecast *run, const Heads *heads) {
    const Course *course = &run->course;
    Vec place = course_last(course).position;
    Vec head;
    int64_t nearest = nearest_head(stage, heads, course_last_tick(course) + 1, place, &head);
    if (nearest < fixed_squared(run->awareness)) {
        run->flees_from = min_u32(run->flees_from, course->count);
    }
    bool flees = run->flees_from <= course->count && nearest != INT64_MAX;
    return flees ? motion_flee(&stage->motion, place, head, run->step) : run->velocity;
}

static void extend_run(const Stage *stage, CreatureForecast *run, const Heads *heads, Tick until) {
    Course *course = &run->course;
    while (course_falls_short(course, until)) {
        Pose pose = course_last(course);
        Vec move = next_move(stage, run, heads);
        if (!vec_equal(move, (Vec){0, 0})) {
            /* Only the last few poses are drawn, and an arctangent is dear. */
            bool drawn = tick_since(until, course_last_tick(course)) <= 3;
            pose.angle = drawn ? vec_angle(move) : pose.angle;
            pose.position = motion_move_blocked(&stage->rules, &stage->motion, pose.position, move,
                                                run->solids.items, run->solids.count);
        }
        course_append(course, pose);
    }
}

CreatureState forecast_creature(const Stage *stage, CreatureTrack *creature, Tick until) {
    CreatureForecast *run = &creature->run;
    int32_t ticks = clamp_i32(tick_since(until, creature->seen.tick), 1, COURSE_TICKS_MAX);
    bool holds = run->made_at == stage->newest_tick && ticks <= run->ticks;
    /* The last pose answered the own head's undecided tick, so it is worked out again. */
    run->course.count -= holds && run->course.count > 1;
    Heads heads =
        holds ? heads_feared(stage, &creature->seen, run) : begin_run(stage, creature, ticks);
    extend_run(stage, run, &heads, until);
    return run->flees_from <= (uint32_t)ticks ? CREATURE_FLEE : creature->seen.state;
}
