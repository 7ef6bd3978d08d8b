/* Following creatures, and showing each bite at the moment when it is seen. */
#include "client/core/stage_state.h"

#include "base/memory.h"
#include "base/random.h"
#include "sim/species.h"

#define FADE_SECONDS 0.25F
#define SWALLOW_SECONDS 0.09F

/* A bite is taken back if the creature is still seen this many ticks after it. */
#define BITE_PATIENCE 5.0F

/* A creature that flickers between calm and fright squeaks only once. */
#define STARTLE_PAUSE_SECONDS 0.3F

/* It swings round to face its way in about this many ticks. */
#define FACING_TICKS 2.5F

/* For guessing what a bite is worth: how near a blocker counts, and the points that lie by a head.
 */
#define AGAINST FIXED(8)
#define TIER_GUESS_MAX 20.0F
enum { NECK_POINTS = 4 };

static void see(Stage *stage, const ViewCreature *seen) {
    CreatureTrack *creature = track_list_claim(&stage->creatures, seen->id);
    Mover *mover = &creature->mover;
    bool moving = !vec_equal(seen->velocity, (Vec){0, 0});
    Angle resting = creature->tracked.is_new ? (Angle)random_mix(seen->id)
                                             : mover_sighting(mover, 0)->pose.angle;
    Sighting sighting = {
        .tick = seen->tick,
        .pose = {seen->position, moving ? vec_angle(seen->velocity) : resting},
        .state = seen->state < CREATURE_STATE_COUNT ? seen->state : CREATURE_WALK,
    };
    if (mover_add_sighting(mover, sighting)) {
        creature->seen = *seen;
        creature->seen.state = sighting.state;
    }
    if (creature->tracked.is_new) {
        creature->first_tick = seen->tick;
        creature->look = (SceneCreature){
            .id = seen->id,
            .kind = seen->kind,
            .state = sighting.state,
            .heading = angle_to_radians(sighting.pose.angle),
            .seconds_in_state = LONG_AGO,
            .presence = stage_was_in_view(stage, seen->position) ? 0 : 1,
        };
    }
}

/* Snapshots do not say who ate what: it was the nearest head whose count of meals went up. */
static EntityId find_eater(Stage *stage, const CreatureTrack *creature, Tick tick) {
    float ticks = (float)tick_since(tick, creature->seen.tick);
    float reach = 2 * fixed_to_float(stage->rules.eat_distance) +
                  2 * ticks * fixed_to_float(stage->motion.step);
    SnakeTrack *eater = NULL;
    for (uint32_t i = 0; i < stage->snakes.count; i++) {
        SnakeTrack *snake = track_list_at(&stage->snakes, i);
        if (snake->meals_unexplained == 0 || !snake->tracked.listed) {
            continue;
        }
        float distance = distance_between(&stage->motion.arena, snake->seen.head.position,
                                          creature->seen.position);
        if (distance < reach) {
            reach = distance;
            eater = snake;
        }
    }
    if (eater == NULL) {
        return 0;
    }
    eater->meals_unexplained--;
    return eater->tracked.id;
}

void stage_observe_creatures(Stage *stage, const View *view) {
    track_list_begin(&stage->creatures);
    for (uint32_t i = 0; i < view->creature_count; i++) {
        if (view->creatures[i].kind < CREATURE_KIND_COUNT) {
            see(stage, &view->creatures[i]);
        }
    }
    track_list_end(&stage->creatures, view->tick);
    for (uint32_t i = 0; i < stage->creatures.count; i++) {
        CreatureTrack *creature = track_list_at(&stage->creatures, i);
        if (creature->tracked.gone && creature->tracked.gone_tick == view->tick) {
            creature->eater = find_eater(stage, creature, view->tick);
        }
    }
}

static void cue(Stage *stage, const CreatureTrack *creature, CueType type, EntityId snake) {
    Cue made = {.type = type, .entity = creature->tracked.id, .snake = snake};
    made.kind = creature->seen.kind;
    stage_cue(stage, made, creature->mover.shown.position);
}

/* Bites. */

static bool is_penned(const CreatureTrack *creature) {
    return (creature->seen.marks & MARK_PENNED) != 0 || creature->guessed_pen != 0;
}

static bool lies_against(const Stage *stage, const CreatureTrack *creature, Vec centre,
                         Fixed radius) {
    return arena_distance_squared(&stage->motion.arena, creature->mover.shown.position, centre) <
           fixed_squared(radius + stage->rules.mouse_radius + AGAINST);
}

static bool lies_against_body(const Stage *stage, const CreatureTrack *creature,
                              const SnakeTrack *snake) {
    const Trail *trail = &snake->seen.trail;
    uint32_t end =
        min_u32(trail->count, (uint32_t)max_i32(snake->seen.length / stage->motion.spacing, 0));
    for (uint32_t back = NECK_POINTS; back < end; back++) {
        if (lies_against(stage, creature, trail_point(trail, back), stage->rules.body_radius)) {
            return true;
        }
    }
    return false;
}

/* A bite is heard before the server can say how it counts, so this goes by what is drawn. */
static CatchStyle guess_style(const Stage *stage, const CreatureTrack *creature) {
    bool is_team = rules_mode(&stage->rules)->is_team;
    if (is_penned(creature)) {
        return is_team || stage_pen_size(stage, creature->biter) > 0 ? STYLE_PEN : STYLE_STEAL;
    }
    CatchStyle style = STYLE_CHASE;
    for (uint32_t i = 0; i < stage->snakes.count && style != STYLE_STEAL; i++) {
        const SnakeTrack *snake = track_list_at(&stage->snakes, i);
        if (lies_against_body(stage, creature, snake)) {
            style = is_team || snake->tracked.id == creature->biter ? STYLE_COIL : STYLE_STEAL;
        }
    }
    for (uint32_t i = 0; i < stage->props.count && style != STYLE_STEAL; i++) {
        const ViewProp *prop = &((PropTrack *)track_list_at(&stage->props, i))->seen;
        if (prop_death_cause(prop->kind) != DEATH_NONE && !prop->announced &&
            lies_against(stage, creature, prop->position, prop->radius)) {
            style = STYLE_CORNER;
        }
    }
    return style;
}

static void cue_bite(Stage *stage, const CreatureTrack *creature, const SnakeTrack *snake) {
    const Rules *rules = &stage->rules;
    Cue cue = {.type = CUE_BITE, .entity = creature->tracked.id, .snake = creature->biter};
    cue.kind = creature->seen.kind;
    cue.style = rules_have_styles(rules) ? guess_style(stage, creature) : STYLE_NONE;
    float usual_speed = fixed_to_float(fixed_mul(rules->tier_speed, species_of(cue.kind)->speed));
    Fixed tier =
        fixed_from_float(fminf(fixed_to_float(creature->seen.speed) / usual_speed, TIER_GUESS_MAX));
    Meal meal = species_meal(rules, cue.kind, tier, min_i32(snake->seen.length, rules->max_length));
    cue.amount = points_times(
        meal.points, species_style_factor(rules, cue.style, stage_pen_size(stage, cue.snake)));
    stage_cue(stage, cue, creature->mover.shown.position);
}

static void bite(Stage *stage, CreatureTrack *creature, SnakeTrack *snake) {
    creature->biter = snake->tracked.id;
    creature->bitten = creature->mover.time;
    creature->seconds_since_bite = 0;
    snake_track_swallow(snake, creature->tracked.id);
    cue_bite(stage, creature, snake);
}

static void take_back(Stage *stage, CreatureTrack *creature) {
    SnakeTrack *snake = track_list_find(&stage->snakes, creature->biter);
    if (snake != NULL) {
        snake_track_unswallow(snake, creature->tracked.id);
    }
    cue(stage, creature, CUE_BITE_TAKEN_BACK, creature->biter);
    creature->biter = 0;
    creature->look.presence = 0;
}

static SnakeTrack *nearest_mouth(const Stage *stage, const CreatureTrack *creature) {
    int64_t nearest = fixed_squared(stage->rules.eat_distance);
    SnakeTrack *found = NULL;
    for (uint32_t i = 0; i < stage->snakes.count; i++) {
        SnakeTrack *snake = track_list_at(&stage->snakes, i);
        int64_t distance = arena_distance_squared(&stage->motion.arena, snake->mover.shown.position,
                                                  creature->mover.shown.position);
        if (distance <= nearest && !snake_track_is_shielded(stage, snake)) {
            nearest = distance;
            found = snake;
        }
    }
    return found;
}

/* While the snapshots have not said how it ends, what is drawn decides. */
static void guess_bite(Stage *stage, CreatureTrack *creature) {
    if (creature->biter != 0) {
        if (-instant_since_tick(creature->bitten, creature->seen.tick) > BITE_PATIENCE) {
            take_back(stage, creature);
        }
        return;
    }
    bool past_news = instant_since_tick(creature->mover.time, creature->seen.tick) > 0;
    SnakeTrack *snake = past_news ? nearest_mouth(stage, creature) : NULL;
    if (snake != NULL && stage->round.phase != ROUND_OVER) {
        bite(stage, creature, snake);
    }
}

/* It is gone. A bite that went to another mouth, or was not seen coming, is put right. */
static void settle_bite(Stage *stage, CreatureTrack *creature) {
    if (creature->biter == creature->eater) {
        return;
    }
    if (creature->biter != 0) {
        take_back(stage, creature);
    }
    SnakeTrack *snake = track_list_find(&stage->snakes, creature->eater);
    if (snake != NULL) {
        bite(stage, creature, snake);
        creature->seconds_since_bite = SWALLOW_SECONDS;
    }
    creature->eater = creature->biter;
}

/* Drawing. */

static void set_state(Stage *stage, CreatureTrack *creature, CreatureState state) {
    SceneCreature *look = &creature->look;
    look->seconds_in_state += ticks_to_seconds(stage->elapsed);
    if (state == look->state || creature->biter != 0) {
        return;
    }
    if (state == CREATURE_FLEE && look->seconds_in_state > STARTLE_PAUSE_SECONDS) {
        cue(stage, creature, CUE_STARTLE, 0);
    } else if (state == CREATURE_SIGNAL) {
        cue(stage, creature, CUE_WEASEL_SIGNAL, 0);
    }
    look->state = state;
    look->seconds_in_state = 0;
}

static void set_gait(const Stage *stage, CreatureTrack *creature, Vec from) {
    SceneCreature *look = &creature->look;
    const Pose *shown = &creature->mover.shown;
    float stride = distance_between(&stage->motion.arena, from, shown->position);
    float kept = expf(-stage->elapsed / FACING_TICKS);
    float to_turn = (float)angle_offset(angle_from_radians(look->heading), shown->angle);
    look->heading = angle_to_radians(angle_add(shown->angle, (int32_t)(-to_turn * kept)));
    look->travelled += stride;
    look->speed = mix_float(stride / ticks_to_seconds(stage->elapsed), look->speed, kept);
}

static void move(Stage *stage, CreatureTrack *creature) {
    Mover *mover = &creature->mover;
    Instant time = stage_time_for(stage, mover);
    CreatureState state = mover_span(mover, time).before->state;
    bool ahead = stage->shot.extrapolate && tick_since(time.tick, creature->seen.tick) >= 0;
    if (ahead) {
        state = forecast_creature(stage, creature, time.tick + 1);
    }
    bool was_drawn = mover->drawn;
    Vec from = mover->shown.position;
    mover_advance(mover, &stage->motion.arena, ahead ? &creature->run.course : NULL, time,
                  stage->elapsed);
    if (was_drawn && stage->elapsed > 0) {
        set_gait(stage, creature, from);
    }
    set_state(stage, creature, state);
}

static void place_in_mouth(Stage *stage, CreatureTrack *creature) {
    SceneCreature *look = &creature->look;
    float share = fminf(creature->seconds_since_bite / SWALLOW_SECONDS, 1);
    const SnakeTrack *snake = track_list_find(&stage->snakes, creature->biter);
    if (snake != NULL) {
        Point way = point_between(&stage->motion.arena, creature->mover.shown.position,
                                  snake->mover.shown.position);
        look->position = point_plus(look->position, point_times(way, share));
    }
    look->presence = 1 - share;
    creature->seconds_since_bite += ticks_to_seconds(stage->elapsed);
}

static void update(Stage *stage, CreatureTrack *creature) {
    bool was_drawn = creature->mover.drawn;
    move(stage, creature);
    bool over = creature->tracked.gone &&
                tick_since(creature->mover.time.tick, creature->tracked.gone_tick) >= 0;
    bool escaping = creature->biter == 0 && creature->look.state == CREATURE_FLEE &&
                    stage_is_past_wall(stage, creature->mover.shown.position, 0);
    if (over) {
        settle_bite(stage, creature);
    } else if (!escaping) {
        guess_bite(stage, creature);
    }
    SceneCreature *look = &creature->look;
    float snake_speed = fixed_to_float(stage->rules.snake_speed);
    look->swiftness = fixed_to_float(creature->seen.run_speed) / snake_speed;
    look->walking_swiftness = fixed_to_float(creature->seen.speed) / snake_speed;
    look->position = stage_place(stage, creature->mover.shown.position);
    look->swallowed = creature->biter != 0;
    look->prize = (creature->seen.marks & MARK_PRIZE) != 0;
    look->penned = is_penned(creature);
    look->spent = (creature->seen.marks & MARK_SPENT) != 0 || creature->guessed_pen != 0;
    if (look->swallowed) {
        place_in_mouth(stage, creature);
    } else {
        float fade = ticks_to_seconds(stage->elapsed) / FADE_SECONDS;
        look->presence = clamp_float(look->presence + (over || escaping ? -fade : fade), 0, 1);
    }
    look->presence = over && !was_drawn ? 0 : look->presence;
    creature->tracked.expired = over && look->presence == 0;
}

void stage_draw_creatures(Stage *stage, Scene *scene) {
    stage->scene_creatures.items =
        memory_reserve(stage->scene_creatures.items, &stage->scene_creatures.capacity,
                       stage->creatures.count, sizeof(SceneCreature));
    uint32_t count = 0;
    for (uint32_t i = 0; i < stage->creatures.count; i++) {
        CreatureTrack *creature = track_list_at(&stage->creatures, i);
        update(stage, creature);
        if (creature->look.presence > 0) {
            stage->scene_creatures.items[count++] = creature->look;
        }
    }
    track_list_remove_expired(&stage->creatures);
    scene->creatures = stage->scene_creatures.items;
    scene->creature_count = count;
}
