/* All of a world's memory is sized by its rules and taken at once. */
#include <stdlib.h>
#include <string.h>

#include "base/check.h"
#include "sim/body.h"
#include "sim/fields.h"
#include "sim/mode.h"
#include "sim/nests.h"
#include "sim/obstacles.h"

enum {
    STRAYS_PER_SEAT = 8,
    AREA_PER_STRAY = 50000,
    HEADSTONES_PER_SEAT = 24,
    SPARE = 32,
    /* An arena far larger than its seats need gets coarser grids, and not more memory. */
    CELLS_MIN = 1024,
    CELLS_PER_SEAT = 32,
    BODY_CELL = FIXED(128),
    WIDE_CELL = FIXED(256)
};

#define MODULE_OF(id, name) &id##_MODULE,
static const ModeModule *const MODES[MODE_COUNT] = {EACH_MODE(MODULE_OF)};

/* The oldest and the newest run, each perhaps barely begun, must not share a place in the ring. */
static uint32_t ring_size(const World *world) {
    uint32_t needed = motion_trail_points(&world->motion, world->rules.max_length) + 2 * RUN_PIECES;
    uint32_t size = RUN_PIECES;
    while (size < needed) {
        size *= 2;
    }
    return size;
}

/* In a crowded arena some head is always near, so strays never disappear by themselves. */
static uint32_t strays_allowed(const World *world) {
    uint32_t by_area = (uint32_t)(world_area(world) / AREA_PER_STRAY);
    return min_u32(world->seat_count * STRAYS_PER_SEAT, by_area) + SPARE;
}

static Capacity capacity_of(const World *world) {
    uint32_t seats = world->seat_count;
    uint32_t placed = world->spawns_off ? PLACED_MAX_SPAWNS_OFF : PLACED_MAX;
    uint32_t quotas = seats * species_mouse_quota(&world->rules, world->rules.max_length);
    Capacity capacity = {.ring = ring_size(world),
                         .strays = strays_allowed(world),
                         .headstones = seats * HEADSTONES_PER_SEAT + SPARE};
    uint32_t burrows = nests_capacity(world);
    capacity.creatures = quotas + capacity.strays + placed + world->mode->extra_creatures +
                         burrows * (uint32_t)world->rules.nest_mice;
    capacity.props = capacity.headstones + obstacles_capacity(world) + placed + burrows +
                     world->mode->extra_props;
    /* In one step a creature is startled and gone, at most. A seat spawns, closes a pen, dies and
       is somebody's bounty. */
    capacity.events = 2 * capacity.creatures + 4 * seats + world->mode->extra_props + SPARE;
    return capacity;
}

/* Once one allocation has failed, `enough` stays false. */
static void *take(bool *enough, size_t count, size_t size) {
    void *memory = calloc(count, size);
    *enough = *enough && memory != NULL;
    return memory;
}

/* For what is written before it is read. Clearing it would be most of the cost of a copy. */
static void *take_uncleared(bool *enough, size_t count, size_t size) {
    void *memory = count <= SIZE_MAX / size ? malloc(count * size) : NULL;
    *enough = *enough && memory != NULL;
    return memory;
}

/* Whatever is allocated here must also be copied in copy_contents, if it outlasts a step. */
static bool allocate_arrays(World *world, void *(*allocate)(bool *, size_t, size_t)) {
    const Capacity *capacity = &world->capacity;
    size_t seats = world->seat_count;
    bool enough = true;
    world->mode_state = allocate(&enough, 1, world->mode->state_size + 1);
    world->snakes = allocate(&enough, seats, sizeof(Snake));
    world->ring_memory =
        allocate(&enough, seats * body_ring_stride(world) + RUN_PIECES, sizeof(Vec));
    world->quotas = allocate(&enough, seats, sizeof(Quota));
    world->pens = allocate(&enough, seats, sizeof *world->pens);
    world->creatures = allocate(&enough, capacity->creatures, sizeof(Creature));
    world->props = allocate(&enough, capacity->props, sizeof(ViewProp));
    world->prop_ticks = allocate(&enough, capacity->props, sizeof(uint32_t));
    world->events = allocate(&enough, capacity->events, sizeof(Event));
    world->in_reach = allocate(&enough, capacity->creatures, sizeof(InReach));
    world->crashes = allocate(&enough, seats, sizeof(Crash));
    world->bites = allocate(&enough, capacity->creatures, sizeof(Bite));
    world->blockers = allocate(&enough, BLOCKERS_MAX, sizeof(Capsule));
    world->blocker_seats = allocate(&enough, BLOCKERS_MAX, sizeof(Seat));
    world->all.pens = allocate(&enough, seats * PENS_PER_SNAKE, sizeof(ViewPen));
    world->screen.pens = allocate(&enough, seats * PENS_PER_SNAKE, sizeof(ViewPen));
    world->all.snakes = allocate(&enough, seats, sizeof(ViewSnake));
    world->all.creatures = allocate(&enough, capacity->creatures, sizeof(ViewCreature));
    world->screen.snakes = allocate(&enough, seats, sizeof(ViewSnake));
    world->screen.creatures = allocate(&enough, capacity->creatures, sizeof(ViewCreature));
    world->screen.props = allocate(&enough, capacity->props, sizeof(ViewProp));
    /* Looking counts on these being clear, and leaves them so. */
    world->marks =
        take(&enough, max_u32(capacity->creatures, capacity->props) / 64 + 1, sizeof(uint64_t));
    return enough;
}

static bool allocate_grids(World *world) {
    const Arena *arena = &world->motion.arena;
    const Capacity *capacity = &world->capacity;
    uint32_t cells = CELLS_MIN + CELLS_PER_SEAT * (uint32_t)world->seat_count;
    uint32_t runs = world->seat_count * body_ring_stride(world) / RUN_PIECES;
    return grid_init(&world->heads, arena, WIDE_CELL, cells, world->seat_count) &&
           grid_init(&world->bodies, arena, BODY_CELL, cells, runs) &&
           grid_init(&world->solids, arena, WIDE_CELL, cells, capacity->props) &&
           grid_init(&world->scenery, arena, WIDE_CELL, cells, capacity->props) &&
           grid_init(&world->sightings, arena, WIDE_CELL, cells, capacity->creatures);
}

static void share_out_rings(World *world) {
    size_t into_line = (uintptr_t)world->ring_memory / sizeof(Vec) % RUN_PIECES;
    world->rings = world->ring_memory + RUN_PIECES - into_line;
    for (Seat seat = 0; seat < world->seat_count; seat++) {
        world->snakes[seat].body.ring = &world->rings[(size_t)seat * body_ring_stride(world)];
    }
}

static uint64_t hash_rules(Rules *rules) {
    Codec codec = {.job = CODEC_HASH};
    fields_code_rules(&codec, rules);
    return codec.hash;
}

World *world_allocate(const WorldDef *def) {
    World *world = calloc(1, sizeof *world);
    if (world == NULL) {
        return NULL;
    }
    world->rules = def->rules;
    world->rules_hash = hash_rules(&world->rules);
    world->seed = def->seed;
    world->spawns_off = def->spawns_off;
    world->motion = motion_from_rules(&def->rules);
    world->seat_count = (Seat)rules_seats(&def->rules);
    world->mode = MODES[def->rules.mode];
    world->capacity = capacity_of(world);
    bool timed = rules_mode(&def->rules)->timed;
    world->round.limit_ticks = timed ? (uint32_t)def->rules.round_seconds * TICKS_PER_SECOND : 0;
    if (!allocate_arrays(world, take) || !allocate_grids(world)) {
        world_destroy(world);
        return NULL;
    }
    share_out_rings(world);
    return world;
}

static bool detach_grids(World *world) {
    bool enough = grid_detach(&world->heads, world->seat_count);
    enough &= grid_detach(&world->bodies, world->bodies.item_capacity);
    enough &= grid_detach(&world->solids, world->prop_count);
    enough &= grid_detach(&world->scenery, world->prop_count);
    /* Whoever next needs the sightings files them again. */
    return grid_detach(&world->sightings, 0) && enough;
}

static void copy_contents(World *copy, const World *world) {
    size_t seats = world->seat_count;
    memcpy(copy->mode_state, world->mode_state, world->mode->state_size);
    memcpy(copy->snakes, world->snakes, seats * sizeof *world->snakes);
    memcpy(copy->quotas, world->quotas, seats * sizeof *world->quotas);
    memcpy(copy->pens, world->pens, seats * sizeof *world->pens);
    memcpy(copy->creatures, world->creatures, world->creature_count * sizeof *world->creatures);
    memcpy(copy->props, world->props, world->prop_count * sizeof *world->props);
    memcpy(copy->prop_ticks, world->prop_ticks, world->prop_count * sizeof *world->prop_ticks);
    memcpy(copy->events, world->events, world->event_count * sizeof *world->events);
    share_out_rings(copy);
    memcpy(copy->rings, world->rings, seats * body_ring_stride(world) * sizeof *world->rings);
}

World *world_copy(const World *world) {
    World *copy = malloc(sizeof *copy);
    if (copy == NULL) {
        return NULL;
    }
    *copy = *world;
    world_forget_views(copy);
    /* Both run even if one fails, so that the copy frees nothing of the original's. */
    bool has_arrays = allocate_arrays(copy, take_uncleared);
    bool has_grids = detach_grids(copy);
    if (!has_arrays || !has_grids) {
        world_destroy(copy);
        return NULL;
    }
    copy_contents(copy, world);
    return copy;
}

void world_destroy(World *world) {
    if (world == NULL) {
        return;
    }
    Grid *grids[] = {&world->heads, &world->bodies, &world->solids, &world->scenery,
                     &world->sightings};
    for (size_t i = 0; i < COUNT_OF(grids); i++) {
        grid_release(grids[i]);
    }
    void *arrays[] = {
        world->mode_state,   world->snakes,        world->ring_memory,   world->quotas,
        world->creatures,    world->props,         world->prop_ticks,    world->events,
        world->in_reach,     world->crashes,       world->bites,         world->blockers,
        world->all.snakes,   world->all.creatures, world->screen.snakes, world->screen.creatures,
        world->screen.props, world->marks,         world->pens,          world->blocker_seats,
        world->all.pens,     world->screen.pens};
    for (size_t i = 0; i < COUNT_OF(arrays); i++) {
        free(arrays[i]);
    }
    free(world);
}
