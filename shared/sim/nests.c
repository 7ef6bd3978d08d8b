#include "sim/nests.h"

#include "sim/population.h"
#include "sim/props.h"

enum {
    SNAKES_PER_NEST = 8,
    BURROWS_PER_NEST = 4,
    SITE_TRIES = 24,
    CONTENDERS = 3,
    RETRY_TICKS = TICKS_PER_SECOND / 2,
};

/* About as far as a head goes while a burrow is announced. */
#define CONTEST_REACH FIXED(900)
/* A site nearer than this to a head would be that snake's alone. */
#define HEAD_CLEARANCE FIXED(300)
/* There is room for a loop between a site and any wall or rock. */
#define SITE_CLEARANCE FIXED(190)
/* How long an empty burrow still shows, and how long its mice stay with no head near. */
#define EMPTY_SECONDS FIXED(3)
#define LITTER_SECONDS FIXED(15)

static uint32_t nests_for(uint32_t snakes) {
    return max_u32((snakes + SNAKES_PER_NEST / 2) / SNAKES_PER_NEST, 1);
}

uint32_t nests_capacity(const World *world) {
    return world->rules.nest_mice > 0 ? nests_for(world->seat_count) * BURROWS_PER_NEST : 0;
}

static bool come_by_themselves(const World *world) {
    return world->rules.nest_mice > 0 && world->rules.nest_seconds > 0 && !world->spawns_off;
}

void nests_schedule(World *world) {
    if (come_by_themselves(world)) {
        int32_t mean = (int32_t)motion_ticks_of(&world->motion, world->rules.nest_seconds);
        world->nest_ticks =
            (uint32_t)random_between(&world->random, mean - mean / 4, mean + mean / 4);
    }
}

ViewProp *nests_add_burrow(World *world, Vec position, Fixed radius) {
    uint32_t ticks = motion_ticks_of(&world->motion, world->rules.nest_warning_seconds);
    ViewProp *burrow = props_add(world, PROP_BURROW, position, radius, max_u32(ticks, 1));
    if (burrow != NULL) {
        burrow->announced = true;
    }
    return burrow;
}

/* Lower is fairer: several heads are about as far from the site as the nearest. */
static Fixed unfairness(const World *world, Vec site) {
    Fixed nearest[CONTENDERS] = {INT32_MAX, INT32_MAX, INT32_MAX};
    for (GridWalk walk = grid_walk(&world->heads, site, CONTEST_REACH); grid_next(&walk);) {
        Fixed distance = vec_length(walk.offset);
        for (uint32_t i = 0; i < CONTENDERS; i++) {
            Fixed further = max_i32(nearest[i], distance);
            nearest[i] = min_i32(nearest[i], distance);
            distance = further;
        }
    }
    if (nearest[0] > CONTEST_REACH) {
        return INT32_MAX;
    }
    /* A site also costs for being far from everybody, and more for being close to one head. */
    Fixed cost = nearest[0] / 4 + 4 * max_i32(HEAD_CLEARANCE - nearest[0], 0);
    for (uint32_t i = 1; i < CONTENDERS; i++) {
        cost += min_i32(nearest[i] - nearest[0], CONTEST_REACH) / (Fixed)i;
    }
    return cost;
}

static bool find_site(World *world, Vec *site) {
    Fixed clearance = min_i32(SITE_CLEARANCE, world_shorter_side(world) / 4);
    Fixed least = INT32_MAX;
    for (int i = 0; i < SITE_TRIES; i++) {
        Vec point = world_random_point(world, clearance + BURROW_RADIUS);
        Fixed cost = unfairness(world, point);
        if (cost < least && !props_solid_meets(world, point, &(Capsule){.radius = clearance})) {
            least = cost;
            *site = point;
        }
    }
    return least != INT32_MAX;
}

static void announce(World *world) {
    Vec site;
    bool has_site =
        world->props_of_kind[PROP_BURROW] < nests_capacity(world) && find_site(world, &site);
    const ViewProp *burrow = has_site ? nests_add_burrow(world, site, BURROW_RADIUS) : NULL;
    if (burrow == NULL) {
        world->nest_ticks = RETRY_TICKS;
        return;
    }
    world_emit(world, EVENT_NEST, burrow->id, site)->amount = (uint32_t)world->rules.nest_mice;
    nests_schedule(world);
}

/* The prize is in the middle. The others sit round it, from a low tier to the highest. */
static void let_out_litter(World *world, const ViewProp *burrow) {
    const Rules *rules = &world->rules;
    Creature *prize =
        population_add_stray(world, burrow->position, rules->nest_prize_tier, LITTER_SECONDS);
    if (prize != NULL) {
        prize->prize = true;
    }
    int32_t others = rules->nest_mice - 1;
    Angle first = (Angle)random_below(&world->random, ANGLE_FULL);
    for (int32_t i = 0; i < others; i++) {
        Vec out = vec_from_angle(angle_add(first, ANGLE_FULL / others * i), burrow->radius);
        Fixed tier = FIXED_ONE + (rules->tier_max - FIXED_ONE) * (i + 1) / others;
        population_add_stray(world,
                             arena_wrap(&world->motion.arena, vec_add(burrow->position, out)), tier,
                             LITTER_SECONDS);
    }
}

/* Burrows are among the newest props, of which a long round has very many. */
static uint32_t oldest_burrow(const World *world) {
    uint32_t index = world->prop_count;
    for (uint32_t left = world->props_of_kind[PROP_BURROW]; left > 0;) {
        left -= world->props[--index].kind == PROP_BURROW;
    }
    return index;
}

/* A burrow whose warning has just run out is the only one with no time left on it. */
static void hatch_due(World *world) {
    for (uint32_t i = oldest_burrow(world); i < world->prop_count; i++) {
        if (world->prop_ticks[i] == 0 && world->props[i].kind == PROP_BURROW) {
            let_out_litter(world, &world->props[i]);
            world->prop_ticks[i] = motion_ticks_of(&world->motion, EMPTY_SECONDS);
        }
    }
}

/* How many ticks of the wait pass in one. */
static uint32_t haste(const World *world) {
    uint32_t snakes = 0;
    for (Seat seat = 0; seat < world->seat_count; seat++) {
        snakes += world->snakes[seat].player != 0;
    }
    uint32_t hatching = world->round.elapsed_ticks +
                        motion_ticks_of(&world->motion, world->rules.nest_warning_seconds);
    bool finale = rules_is_finale(&world->rules, hatching, world->round.limit_ticks);
    return nests_for(snakes) * (finale ? (uint32_t)world->rules.finale_nests : 1);
}

void nests_update(World *world) {
    hatch_due(world);
    if (come_by_themselves(world)) {
        world->nest_ticks -= min_u32(world->nest_ticks, haste(world));
        if (world->nest_ticks == 0) {
            announce(world);
        }
    }
}
