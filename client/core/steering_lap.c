#include "client/core/steering_lap.h"

#include "bot/bot.h"
#include "client/core/point.h"
#include "sim/species.h"

/* A lap is this many times as wide as the sharpest mouse's notice, since mice wander meanwhile. */
#define NOTICE_FACTOR 1.2F

/* The rest of the body keeps the loop shut while the head strikes. */
#define BODY_SHARE 0.85F

/* The centre follows wandering prey at this share of the head's speed. */
#define DRIFT 0.15F

/* A lap that does not fit shrinks by this factor at a time. */
#define SHRINKING 0.85F

/* Nothing further than this many radii from the head can matter to a lap. */
#define REACH 3.5F

static void note(NearbyThing *things, uint32_t *count, Vec position, Fixed radius) {
    if (*count < NEARBY_MAX) {
        things[(*count)++] = (NearbyThing){position, radius};
    }
}

static bool is_worth_circling(CreatureKind kind) {
    return kind < CREATURE_KIND_COUNT && species_of(kind)->is_prey && !species_is_toxic(kind);
}

void vicinity_see(Vicinity *around, const Rules *rules, const Motion *motion, const View *view) {
    const ViewSnake *own = view_find_snake(view, view->self.snake);
    float body = own != NULL ? fixed_to_float(own->length) : 0;
    around->radius = fminf(NOTICE_FACTOR * fixed_to_float(rules->mouse_awareness_max),
                           BODY_SHARE * body / (RADIANS_PER_ANGLE * ANGLE_FULL));
    around->clearance = 2 * fixed_to_float(rules->body_radius);
    around->prey_count = around->solid_count = 0;

    Vec head = view->self.head.position;
    float reach = REACH * around->radius;
    for (uint32_t i = 0; i < view->prop_count; i++) {
        const ViewProp *prop = &view->props[i];
        if (prop->kind >= PROP_KIND_COUNT ||
            distance_between(&motion->arena, head, prop->position) >
                reach + fixed_to_float(prop->radius)) {
            continue;
        }
        if (prop->kind == PROP_BURROW) {
            note(around->prey, &around->prey_count, prop->position, 0);
        } else if (prop_death_cause(prop->kind) != DEATH_NONE) {
            note(around->solids, &around->solid_count, prop->position, prop->radius);
        }
    }
    for (uint32_t i = 0; i < view->creature_count; i++) {
        const ViewCreature *creature = &view->creatures[i];
        if (is_worth_circling(creature->kind) &&
            distance_between(&motion->arena, head, creature->position) < reach) {
            note(around->prey, &around->prey_count, creature->position, 0);
        }
    }
}

/* The middle of the prey that a circle holds, or else its own. */
static Vec centre_on_prey(const Vicinity *around, const Arena *arena, const Lap *lap) {
    Point sum = {0, 0};
    float count = 0;
    for (uint32_t i = 0; i < around->prey_count; i++) {
        Point offset = point_between(arena, lap->centre, around->prey[i].position);
        if (point_norm(offset) < lap->radius) {
            sum = point_plus(sum, offset);
            count++;
        }
    }
    return vec_moved(arena, lap->centre, point_times(sum, 1 / fmaxf(count, 1)));
}

/* The head keeps within `slack` of the circle on its way onto it. */
static bool is_clear(const Vicinity *around, const Arena *arena, const Lap *lap, float slack) {
    float margin = around->clearance + slack;
    for (uint32_t i = 0; i < around->solid_count; i++) {
        const NearbyThing *solid = &around->solids[i];
        float from_path =
            fabsf(distance_between(arena, lap->centre, solid->position) - lap->radius);
        if (from_path < fixed_to_float(solid->radius) + margin) {
            return false;
        }
    }
    Point centre = point_from_vec(lap->centre);
    return arena->wraps ||
           (fabsf(centre.x) + lap->radius + margin < fixed_to_float(arena->width) / 2 &&
            fabsf(centre.y) + lap->radius + margin < fixed_to_float(arena->height) / 2);
}

Lap lap_plan(const Vicinity *around, const Motion *motion, Pose head, int32_t turn) {
    const Arena *arena = &motion->arena;
    /* Steering onto a circle needs some turning to spare. */
    float least = 1.25F * fixed_to_float(motion->step) /
                  (RADIANS_PER_ANGLE * (float)max_i32(motion->max_turn, 1));
    Lap lap = {turn, .radius = around->radius};
    while (lap.radius > fmaxf(least, 1)) {
        Angle side = angle_add(head.angle, turn * ANGLE_QUARTER);
        lap.centre = arena_wrap(
            arena, vec_add(head.position, vec_from_angle(side, fixed_from_float(lap.radius))));
        Lap on_prey = {turn, centre_on_prey(around, arena, &lap), lap.radius};
        float slack = fabsf(distance_between(arena, head.position, on_prey.centre) - lap.radius);
        if (is_clear(around, arena, &on_prey, slack)) {
            return on_prey;
        }
        if (is_clear(around, arena, &lap, 0)) {
            return lap;
        }
        lap.radius *= SHRINKING;
    }
    return (Lap){.turn = turn};
}

void lap_follow_prey(Lap *lap, const Vicinity *around, const Motion *motion) {
    const Arena *arena = &motion->arena;
    Point way = point_between(arena, lap->centre, centre_on_prey(around, arena, lap));
    float most = DRIFT * fixed_to_float(motion->step);
    Lap moved = *lap;
    moved.centre =
        vec_moved(arena, lap->centre, point_times(way, most / fmaxf(point_norm(way), most)));
    if (is_clear(around, arena, &moved, 0)) {
        *lap = moved;
    }
}

Angle lap_target(const Lap *lap, const Motion *motion, Pose head) {
    return bot_aim_along(motion, head, lap->centre, fixed_from_float(lap->radius), lap->turn < 0);
}
