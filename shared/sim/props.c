#include "sim/props.h"

#include <string.h>

#include "sim/body.h"
#include "sim/creatures.h"
#include "sim/culling.h"
#include "sim/snakes.h"

enum {
    SITE_TRIES = 16,
    /* Whatever the rules say, a gap is wide enough to drive through: this many body radii. */
    GAP_RADII = 4,
    /* A site is not this many ticks ahead of a head, nor does a solid harden that near. */
    SITE_LANE_TICKS = 2 * TICKS_PER_SECOND,
    HARDEN_LANE_TICKS = TICKS_PER_SECOND / 2
};

int64_t props_area(Fixed radius) {
    return fixed_squared(radius) / FIXED_ONE * FIXED_MILLI(3142) / fixed_squared(FIXED_ONE);
}

static Grid *grid_of(World *world, const ViewProp *prop) {
    return prop_death_cause(prop->kind) != DEATH_NONE ? &world->solids : &world->scenery;
}

static int64_t cover_of(const ViewProp *prop) {
    return prop->kind == PROP_ROCK || prop->kind == PROP_BUSH ? props_area(prop->radius) : 0;
}

static void file_prop(World *world, uint32_t index) {
    const ViewProp *prop = &world->props[index];
    grid_add(grid_of(world, prop), index, prop->position, (Vec){prop->radius, prop->radius});
    world->props_of_kind[prop->kind]++;
    world->cover += cover_of(prop);
}

static void unfile_prop(World *world, uint32_t index) {
    const ViewProp *prop = &world->props[index];
    grid_remove(grid_of(world, prop), index);
    world->props_of_kind[prop->kind]--;
    world->cover -= cover_of(prop);
}

static void unfile_from(World *world, uint32_t first) {
    for (uint32_t i = world->prop_count; i-- > first;) {
        unfile_prop(world, i);
    }
}

static void unfile_all(World *world) {
    grid_clear(&world->solids);
    grid_clear(&world->scenery);
    memset(world->props_of_kind, 0, sizeof world->props_of_kind);
    world->cover = 0;
}

static void file_from(World *world, uint32_t first) {
    for (uint32_t i = first; i < world->prop_count; i++) {
        file_prop(world, i);
    }
}

void props_restore(World *world) {
    unfile_all(world);
    file_from(world, 0);
}

ViewProp *props_add(World *world, PropKind kind, Vec position, Fixed radius, uint32_t ticks) {
    uint32_t others = world->prop_count - world->props_of_kind[PROP_HEADSTONE];
    bool has_share =
        kind == PROP_HEADSTONE || others < world->capacity.props - world->capacity.headstones;
    if (!has_share || world->prop_count == world->capacity.props) {
        return NULL;
    }
    uint32_t index = world->prop_count++;
    world->props[index] = (ViewProp){
        .id = world_new_id(world), .position = position, .radius = radius, .kind = (uint8_t)kind};
    world->prop_ticks[index] = ticks;
    file_prop(world, index);
    return &world->props[index];
}

/* Every later prop gets a new number. A young one, such as a burrow, has few after it. */
void props_remove(World *world, uint32_t index) {
    bool is_young = index >= world->prop_count / 2;
    if (is_young) {
        unfile_from(world, index);
    } else {
        unfile_all(world);
    }
    size_t later = --world->prop_count - index;
    memmove(&world->props[index], &world->props[index + 1], later * sizeof *world->props);
    memmove(&world->prop_ticks[index], &world->prop_ticks[index + 1],
            later * sizeof *world->prop_ticks);
    file_from(world, is_young ? index : 0);
}

void props_add_headstone(World *world, Vec position, PlayerId player, DeathCause cause) {
    if (world->props_of_kind[PROP_HEADSTONE] >= world->capacity.headstones) {
        uint32_t oldest = 0;
        while (world->props[oldest].kind != PROP_HEADSTONE) {
            oldest++;
        }
        props_remove(world, oldest);
    }
    ViewProp *headstone = props_add(world, PROP_HEADSTONE, position, HEADSTONE_RADIUS, 0);
    if (headstone != NULL) {
        headstone->player = player;
        headstone->cause = (uint8_t)cause;
    }
}

bool props_solid_meets(const World *world, Vec origin, const Capsule *capsule) {
    Vec reach = reach_of(capsule->a, 0);
    reach = vec_add(reach, reach_of(capsule->b, capsule->radius));
    for (GridWalk walk = grid_walk_box(&world->solids, origin, reach); grid_next(&walk);) {
        Fixed touching = capsule->radius + world->props[walk.item].radius;
        if (segment_distance_squared(capsule->a, capsule->b, walk.offset) <
            fixed_squared(touching)) {
            return true;
        }
    }
    return false;
}

static bool is_in_a_heads_way(const World *world, Vec centre, Fixed radius, int32_t ticks) {
    Fixed ahead = world->motion.step * ticks;
    for (GridWalk walk = grid_walk(&world->heads, centre, radius + ahead); grid_next(&walk);) {
        Capsule lane = snake_lane(world, (Seat)walk.item, centre, ahead, 0);
        if (segment_distance_squared(lane.a, lane.b, (Vec){0}) < fixed_squared(radius)) {
            return true;
        }
    }
    return false;
}

static bool is_on_a_body(const World *world, Vec centre, Fixed radius) {
    PieceWalk walk = body_walk(world, centre, (Vec){radius, radius}, SEAT_NONE);
    return body_next_piece(&walk);
}

bool props_announce(World *world, PropKind kind, Fixed radius) {
    Fixed spread =
        radius + max_i32(world->rules.obstacle_clearance, GAP_RADII * world->rules.body_radius);
    if (2 * spread > world_shorter_side(world)) {
        return false;
    }
    for (int i = 0; i < SITE_TRIES; i++) {
        Vec site = world_random_point(world, spread);
        if (props_solid_meets(world, site, &(Capsule){.radius = spread}) ||
            is_in_a_heads_way(world, site, spread, SITE_LANE_TICKS) ||
            is_on_a_body(world, site, radius)) {
            continue;
        }
        uint32_t ticks = motion_ticks_of(&world->motion, world->rules.obstacle_warning_seconds);
        ViewProp *prop = props_add(world, kind, site, radius, max_u32(1, ticks));
        if (prop != NULL) {
            prop->announced = true;
            world_emit(world, EVENT_OBSTACLE, prop->id, site);
        }
        return prop != NULL;
    }
    return false;
}

/* A solid waits for a head that has steered onto it, or is about to, to pass. */
static void end_warning(World *world, uint32_t index) {
    ViewProp *prop = &world->props[index];
    Fixed touching = prop->radius + max_i32(world->rules.body_radius, world->rules.snout_radius);
    bool is_solid = prop_death_cause(prop->kind) != DEATH_NONE;
    if (is_solid && is_in_a_heads_way(world, prop->position, touching, HARDEN_LANE_TICKS)) {
        return;
    }
    prop->announced = false;
    world->prop_ticks[index] = 0;
    if (is_solid) {
        culling_disturb(world, prop->position, prop->radius);
        creatures_evict(world, prop->position, prop->radius);
    }
}

void props_age(World *world) {
    for (uint32_t i = world->prop_count; i-- > 0;) {
        if (world->prop_ticks[i] == 0) {
            continue;
        }
        if (world->prop_ticks[i] > 1) {
            world->prop_ticks[i]--;
        } else if (world->props[i].announced) {
            end_warning(world, i);
        } else {
            props_remove(world, i);
        }
    }
}
