/* What holds on every tick of any match that bots play, in every mode. */
#include <math.h>
#include <stdlib.h>

#include "tests/property/plane.h"
#include "tests/unit.h"
#include "tools/sim/saves.h"

enum { SEEDS = 36, TICKS = 20 * TICKS_PER_SECOND, TICKS_PER_RELOAD = 37 };

/* Positions are rounded to 1/4096, and a blocked creature may rest 1/64 deep. */
static const double ROUNDING = 0.05;

static BoutDef any_bout(uint64_t seed) {
    Random random = random_seeded(seed, 0);
    return (BoutDef){.world = {.rules = any_rules(&random), .seed = seed}};
}

static Bout *start(const BoutDef *def) {
    Refusal refusal;
    Bout *bout = bout_create(def, &refusal);
    assert_non_null(bout);
    return bout;
}

static bool is_solid(const ViewProp *prop) {
    return !prop->announced &&
           (prop->kind == PROP_ROCK || prop->kind == PROP_BUSH || prop->kind == PROP_MUSHROOM);
}

typedef struct Watch {
    uint64_t seed;
    Arena arena;
    EntityId solid_before[4096]; /* by the low bits of the id */
    uint32_t near_misses;
} Watch;

static void check_outside(Watch *watch, const View *view, const ViewProp *prop, EntityId id,
                          Vec position, Fixed radius) {
    double gap =
        gap_between(&watch->arena, position, prop->position) - units(prop->radius + radius);
    if (gap < -ROUNDING) {
        fail_msg("seed %u, tick %u: entity %u is %g deep in %s %u", (unsigned)watch->seed,
                 view->tick, id, -gap, prop_kind_name(prop->kind), prop->id);
    }
    watch->near_misses += gap < 1;
}

static void check_solids(Watch *watch, const Rules *rules, const View *view) {
    for (const ViewProp *prop = view->props; prop < view->props + view->prop_count; prop++) {
        /* A prop turns solid at the end of a tick, and acts on what is in it in the next. */
        EntityId *known = &watch->solid_before[prop->id % 4096];
        bool has_acted = *known == prop->id;
        *known = is_solid(prop) ? prop->id : *known;
        for (uint32_t i = 0; has_acted && i < view->snake_count; i++) {
            const ViewSnake *snake = &view->snakes[i];
            check_outside(watch, view, prop, snake->id, snake->head.position, rules->snout_radius);
        }
        for (uint32_t i = 0; has_acted && i < view->creature_count; i++) {
            const ViewCreature *mouse = &view->creatures[i];
            check_outside(watch, view, prop, mouse->id, mouse->position, rules->mouse_radius);
        }
    }
}

static void check_in_arena(const Arena *arena, Vec position, Fixed radius) {
    Fixed margin = arena->wraps ? 0 : radius;
    assert_true(abs_i32(position.x) <= arena->width / 2 - margin);
    assert_true(abs_i32(position.y) <= arena->height / 2 - margin);
}

static void check_walls(const Arena *arena, const Rules *rules, const View *view) {
    for (uint32_t i = 0; i < view->snake_count; i++) {
        check_in_arena(arena, view->snakes[i].head.position, rules->snout_radius);
    }
    for (uint32_t i = 0; i < view->creature_count; i++) {
        check_in_arena(arena, view->creatures[i].position, 0);
    }
}

TEST(no_head_or_creature_is_inside_a_solid) {
    uint32_t near_misses = 0;
    for (uint64_t seed = 1; seed <= SEEDS; seed++) {
        BoutDef def = any_bout(seed);
        Bout *bout = start(&def);
        Watch watch = {.seed = seed, .arena = rules_arena(&def.world.rules)};
        for (int tick = 0; tick < TICKS && world_round(bout_world(bout)).phase != ROUND_OVER;
             tick++) {
            bout_step(bout);
            check_solids(&watch, &def.world.rules, world_view_all(bout_world(bout)));
            check_walls(&watch.arena, &def.world.rules, world_view_all(bout_world(bout)));
        }
        near_misses += watch.near_misses;
        bout_destroy(bout);
    }
    assert_true(near_misses > 1000);
}

static void assert_same_saves(const World *a, const World *b) {
    size_t sizes[2];
    uint8_t *bytes[] = {save_world(a, &sizes[0]), save_world(b, &sizes[1])};
    assert_int_equal(sizes[0], sizes[1]);
    assert_memory_equal(bytes[0], bytes[1], sizes[0]);
    free(bytes[0]);
    free(bytes[1]);
}

static void reload(Bout *bout) {
    Error error;
    World *copy = reload_world(bout_world(bout), &error);
    if (copy == NULL) {
        fail_msg("tick %u: %s", world_tick(bout_world(bout)), error.text);
    }
    world_destroy(bout_swap_world(bout, copy));
}

/* The second match has bots of its own, so a loaded world must also look the same to them. */
TEST(save_then_load_changes_nothing) {
    for (uint64_t seed = 1; seed <= SEEDS / 2; seed++) {
        BoutDef def = any_bout(seed);
        Bout *steady = start(&def);
        Bout *reloaded = start(&def);
        for (int tick = 0; tick < TICKS; tick++) {
            if (tick % TICKS_PER_RELOAD == 0) {
                reload(reloaded);
                assert_same_saves(bout_world(steady), bout_world(reloaded));
            }
            bout_step(steady);
            bout_step(reloaded);
            if (world_hash(bout_world(steady)) != world_hash(bout_world(reloaded))) {
                fail_msg("seed %u differs at tick %d", (unsigned)seed, tick + 1);
            }
        }
        bout_destroy(steady);
        bout_destroy(reloaded);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(no_head_or_creature_is_inside_a_solid),
        cmocka_unit_test(save_then_load_changes_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
