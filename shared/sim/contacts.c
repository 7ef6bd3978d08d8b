#include "sim/contacts.h"

#include "sim/body.h"
#include "sim/bounties.h"
#include "sim/creatures.h"
#include "sim/culling.h"
#include "sim/lifecycle.h"
#include "sim/snakes.h"
#include "sim/styles.h"

/* One head's move, relative to where it ends, and the first thing that it has been seen to hit. */
typedef struct Sweep {
    Capsule snout;
    Crash crash; /* its point is relative too */
    Fixed gap;   /* between the start of the move and what was hit */
} Sweep;

static bool comes_first(const World *world, const Sweep *sweep, const Crash *crash, Fixed gap) {
    const Crash *known = &sweep->crash;
    if (known->cause == DEATH_NONE || gap != sweep->gap) {
        return known->cause == DEATH_NONE || gap < sweep->gap;
    }
    if (crash->cause != known->cause) {
        return crash->cause < known->cause;
    }
    if (!vec_equal(crash->point, known->point)) {
        return vec_before(crash->point, known->point);
    }
    return crash->rival != known->rival &&
           snake_lot(world, crash->rival, 0) < snake_lot(world, known->rival, 0);
}

static void consider(const World *world, Sweep *sweep, Crash crash, Fixed gap) {
    if (comes_first(world, sweep, &crash, gap)) {
        sweep->crash = crash;
        sweep->gap = gap;
    }
}

static void sweep_walls(const World *world, Sweep *sweep, Vec head) {
    if (world_is_inside(world, head, sweep->snout.radius)) {
        return;
    }
    const Arena *arena = &world->motion.arena;
    Vec from = vec_add(head, sweep->snout.a);
    Vec corner = {head.x < 0 ? -arena->width / 2 : arena->width / 2,
                  head.y < 0 ? -arena->height / 2 : arena->height / 2};
    Vec to_walls = vec_sub(corner, head);
    bool at_side = abs_i32(corner.x) - abs_i32(head.x) < abs_i32(corner.y) - abs_i32(head.y);
    Vec point = at_side ? (Vec){to_walls.x, 0} : (Vec){0, to_walls.y};
    Fixed gap = abs_i32(at_side ? corner.x - from.x : corner.y - from.y);
    consider(world, sweep, (Crash){sweep->crash.seat, SEAT_NONE, DEATH_WALL, point}, gap);
}

static void sweep_capsule(const World *world, Sweep *sweep, const Capsule *other, DeathCause cause,
                          Seat rival) {
    if (!capsules_overlap(&sweep->snout, other)) {
        return;
    }
    Vec spine = segment_nearest(other->a, other->b, sweep->snout.a);
    Vec out = vec_sub(sweep->snout.a, spine);
    /* A head that is run into from behind has hit nothing. */
    if (rival != SEAT_NONE && vec_dot(out, sweep->snout.a) < 0) {
        return;
    }
    Vec point = vec_add(spine, vec_with_length(out, other->radius));
    consider(world, sweep, (Crash){sweep->crash.seat, rival, cause, point},
             vec_length(out) - other->radius);
}

static void sweep_solids(const World *world, Sweep *sweep, Vec head) {
    Vec reach = reach_of(sweep->snout.a, sweep->snout.radius);
    for (GridWalk walk = grid_walk_box(&world->solids, head, reach); grid_next(&walk);) {
        const ViewProp *prop = &world->props[walk.item];
        if (!prop->announced) {
            Capsule circle = {walk.offset, walk.offset, prop->radius};
            sweep_capsule(world, sweep, &circle, prop_death_cause(prop->kind), SEAT_NONE);
        }
    }
}

/* A body shorter than a step does not cover its own head's move, so two such heads could pass
 * through each other between ticks. */
static void sweep_short_rivals(const World *world, Sweep *sweep, Vec head) {
    Seat seat = sweep->crash.seat;
    Fixed radius = world->rules.body_radius;
    Fixed touching = radius + sweep->snout.radius;
    Fixed reach = touching + 2 * world->motion.step;
    for (GridWalk walk = grid_walk(&world->heads, head, reach); grid_next(&walk);) {
        const Snake *rival = &world->snakes[walk.item];
        Vec start = vec_sub(walk.offset, rival->move);
        Vec before = vec_sub(start, sweep->snout.a);
        if (walk.item != seat && rival->shield_ticks == 0 &&
            body_length(rival) <= world->motion.step + FIXED_ONE &&
            vec_dot(before, world->snakes[seat].move) > 0 &&
            segment_distance_squared(before, walk.offset, (Vec){0}) < fixed_squared(touching)) {
            Vec point = vec_sub(start, vec_with_length(before, radius));
            consider(world, sweep, (Crash){seat, (Seat)walk.item, DEATH_RIVAL, point},
                     vec_length(before) - radius);
        }
    }
}

static void sweep_rivals(const World *world, Sweep *sweep, Vec head) {
    Vec reach = reach_of(sweep->snout.a, sweep->snout.radius);
    for (PieceWalk walk = body_walk(world, head, reach, sweep->crash.seat);
         body_next_piece(&walk);) {
        if (world->snakes[walk.seat].shield_ticks == 0) {
            sweep_capsule(world, sweep, &walk.piece, DEATH_RIVAL, walk.seat);
        }
    }
    if (world->motion.step > world->rules.body_radius) {
        sweep_short_rivals(world, sweep, head);
    }
}

static void find_crash(World *world, Seat seat) {
    Snake *snake = &world->snakes[seat];
    Vec head = snake->head.position;
    Sweep sweep = {.snout = {vec_sub((Vec){0}, snake->move), {0}, world->rules.snout_radius},
                   .crash.seat = seat};
    sweep_walls(world, &sweep, head);
    sweep_solids(world, &sweep, head);
    if (world->rules.rivals == RIVALS_DEADLY && snake->shield_ticks == 0 &&
        culling_rival_may_be_near(world, seat)) {
        sweep_rivals(world, &sweep, head);
    }
    snake->crashing = sweep.crash.cause != DEATH_NONE;
    if (snake->crashing) {
        sweep.crash.point = arena_wrap(&world->motion.arena, vec_add(head, sweep.crash.point));
        world->crashes[world->crash_count++] = sweep.crash;
    }
}

Seat contacts_nearest_mouth(const World *world, EntityId id, Vec position, Vec velocity,
                            Fixed distance) {
    Seat winner = SEAT_NONE;
    int64_t nearest = fixed_squared(distance);
    Vec reach = reach_of(velocity, distance + world->motion.step);
    for (GridWalk walk = grid_walk_box(&world->heads, position, reach); grid_next(&walk);) {
        Seat seat = (Seat)walk.item;
        const Snake *snake = &world->snakes[seat];
        Vec before = vec_add(walk.offset, vec_sub(velocity, snake->move));
        int64_t passed = segment_distance_squared(before, walk.offset, (Vec){0});
        if (snake->shield_ticks > 0 || snake->crashing || passed > nearest) {
            continue;
        }
        if (passed < nearest || winner == SEAT_NONE ||
            snake_lot(world, seat, id) < snake_lot(world, winner, id)) {
            winner = seat;
            nearest = passed;
        }
    }
    return winner;
}

static void find_bite(World *world, InReach listed) {
    const Creature *creature = &world->creatures[listed.creature];
    /* The body that nudged it came after a head, which met the creature where it stood. */
    Vec velocity = listed.nudged ? (Vec){0} : creature->velocity;
    Vec position =
        listed.nudged ? vec_sub(creature->position, creature->velocity) : creature->position;
    Seat seat =
        contacts_nearest_mouth(world, creature->id, position, velocity, world->rules.eat_distance);
    if (seat != SEAT_NONE) {
        Meal meal =
            species_meal(&world->rules, creature->kind, creature->tier, world->snakes[seat].length);
        Bite *bite = &world->bites[world->bite_count++];
        *bite = (Bite){listed.creature, seat, meal, STYLE_NONE};
        if (rules_have_styles(&world->rules)) {
            styles_judge(world, bite);
        }
    }
}

void contacts_find(World *world) {
    world->crash_count = 0;
    world->bite_count = 0;
    for (Seat seat = 0; seat < world->seat_count; seat++) {
        if (world->snakes[seat].alive) {
            find_crash(world, seat);
        }
    }
    for (uint32_t i = 0; i < world->in_reach_count; i++) {
        find_bite(world, world->in_reach[i]);
    }
    world->in_reach_count = 0;
}

static void resolve_bite(World *world, const Bite *bite) {
    Creature *creature = &world->creatures[bite->creature];
    Meal meal = bite->meal;
    uint64_t points = (uint64_t)meal.points * max_u32(1, world->round.combo);
    meal.points = points < UINT32_MAX ? (uint32_t)points : UINT32_MAX;
    snake_feed(world, bite->seat, &meal);
    Event *event = world_emit(world, EVENT_EAT, creature->id, creature->position);
    event->seat = bite->seat;
    event->amount = meal.points;
    event->style = bite->style;
    world->snakes[bite->seat].last_style = (uint8_t)bite->style;
    world->snakes[bite->seat].feats.catches[bite->style] += bite->style != STYLE_NONE;
    creature_remove(world, creature);
}

void contacts_resolve(World *world) {
    for (uint32_t i = 0; i < world->bite_count; i++) {
        resolve_bite(world, &world->bites[i]);
    }
    bounties_pay(world);
    for (uint32_t i = 0; i < world->crash_count; i++) {
        lifecycle_kill(world, &world->crashes[i]);
    }
}
